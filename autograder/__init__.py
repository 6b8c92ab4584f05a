"""Build the zips, grade uploads and measure the tests."""
