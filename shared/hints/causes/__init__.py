"""Find the causes that an answer's results and errors show, without reading its code."""
