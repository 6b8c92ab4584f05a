import nbformat
import pandas as pd
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from nbconvert import HTMLExporter

from shared.plots.display import figure_bundle

TEXT = 'Share of "she" <b>by</b> job & year'


def test_an_exported_page_has_the_description_and_the_numbers_as_text():
    bundle = figure_bundle(Figure((1, 1)), TEXT, pd.DataFrame({"<i>gap": [0.25]}))
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", bundle)])
    html, _ = HTMLExporter().from_notebook_node(nbformat.v4.new_notebook(cells=[cell]))
    page = BeautifulSoup(html, "html.parser")
    assert [image["alt"] for image in page.select("img")] == [TEXT]
    assert page.select_one("details table").get_text().split() == ["<i>gap", "0", "0.250"]
