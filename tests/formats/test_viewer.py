"""The HTML format, in Chromium."""

import json
import subprocess
from dataclasses import replace

import pytest
from lxml import html
from samples import TEXT, document, encoded, page, pages_file, picture, turned

from ocrprep import Document
from ocrprep.formats import render

PROBE = """<script>addEventListener("load", async () => {
  const words = [...document.querySelectorAll("#page-1 .text a")];
  const named = text => words.find(w => w.textContent == text);
  const classes = name => [...document.querySelectorAll("." + name)].map(element => element.id);
  const frame = document.querySelector("#page-1 image").getBoundingClientRect(), report = {};
  named("lazy").dispatchEvent(new MouseEvent("mouseover", {bubbles: true}));
  report.hovered = classes("hovered");
  // A click where the ink of "quick" is on the upright scan.
  document.elementFromPoint(frame.left + frame.width * 150 / 640, frame.top + frame.height * 50 / 260)
    .dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
  const picked = () => document.querySelector(".text .picked").textContent;
  report.picked = picked();
  report.doubts = [1, 2, 3].map(() => (document.getElementById("next").click(), picked()));
  const background = () => getComputedStyle(named("fox")).backgroundColor, marked = background();
  document.getElementById("marks").click();
  report.marksToggle = marked != background();
  report.shape = frame.width / frame.height;
  report.text = document.querySelector("#page-1 .text").innerText;
  report.title = document.title;
  report.hostile = document.querySelector("#page-2 .text").innerText;
  document.body.textContent = JSON.stringify(report);
})</script>"""


@pytest.mark.slow
def test_words_and_boxes_are_linked_in_a_browser(chromium, tmp_path):
    hostile, name = "<b>a</b> &amp; </svg><script>", "</title><img src=x>.tif"
    image, sideways = turned(90)
    result = Document([sideways, page(hostile, 2)], name)
    path = tmp_path / "page.html"
    path.write_bytes(render(result, "html", source=pages_file([image, picture()], "TIFF")) + PROBE.encode())
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1200,800", f"--user-data-dir={tmp_path}/p"]
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [chromium, *flags, *offline, "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout
    assert json.loads(html.fromstring(dom).body.text) == {
        "hovered": ["b1-1-8", "w1-1-8"],
        "picked": "quick",
        "doubts": ["fox", "box", "fox"],
        "marksToggle": True,
        "shape": pytest.approx(640 / 260, rel=0.01),
        "text": TEXT,
        "title": name,
        "hostile": hostile,
    }


def test_the_page_needs_no_other_file():
    root = html.fromstring(render(document(), "html", source=encoded(picture(), "JPEG")))
    ids = {f"#{name}" for name in root.xpath("//@id")}
    links = root.xpath("//@href | //@src")
    assert len(links) == 2 * len(TEXT.split()) + 1
    assert all(link in ids or link.startswith("data:image/") for link in links)


def test_reflow_mends_a_word_that_keeps_both_its_boxes():
    root = html.fromstring(render(document("para-\ngraph"), "html", source=picture(), reflow=True))
    assert root.find_class("text")[0].text_content().strip() == "paragraph"
    assert len(root.xpath("//polygon")) == 2


def test_a_fax_is_shown_at_its_true_aspect_ratio():
    data = render(Document([replace(page(), dpi=(200, 100))]), "html", source=picture())
    assert b'viewBox="0 0 640 520"' in data
