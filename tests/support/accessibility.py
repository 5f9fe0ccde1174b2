from axe_playwright_python.sync_playwright import Axe

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Only the faults leave the page: axe's whole report takes longer to hand over than to make.
VIOLATIONS = """async runOnly => {
    document.querySelectorAll("details").forEach(each => each.open = true)
    const {violations} = await axe.run({runOnly, resultTypes: ["violations"], selectors: false})
    return violations.map(each => [each.id, each.nodes[0].html])
}"""


def keep_axe_in(page):
    """For a walk over many pages: it is quicker than handing axe to each."""
    page.add_init_script(Axe().axe_script)


def faults_on(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    faults = [(page.url, *each) for each in page.evaluate(VIOLATIONS, WCAG)]
    wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return faults + [(page.url, "scrolls sideways")] * wide
