"""Run axe-core on a page in the browser. Its script is in a package, so it needs no network."""

from axe_playwright_python.sync_playwright import Axe


def serious_violations(page, within=None):
    """Return a line for each element that breaks a rule which axe rates serious or critical.

    `within` is a CSS selector, for a page of which only a part is ours. axe skips what is hidden,
    so open the folds and dialogs that should be checked.
    """
    found = Axe().run(page, context=within).response["violations"]
    return [
        f"{rule['id']} at {node['target']}: {node['failureSummary']}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]
