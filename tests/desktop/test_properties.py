import asyncio
import base64
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from meshwright.core.errors import UserError
from meshwright.core.references import read_reference
from meshwright.session.outline import mentions
from meshwright.ui.chat.markup import render_markdown, sections
from meshwright.ui.scene.inputs import slider_range
from meshwright.ui.scene.tree_model import KEY, SceneModel
from meshwright_bridge.api.window_operations import Row

BLOCKS = [
    "word " * 150,
    "- item\n\n  more of it\n- next",
    "```text\n" + "a = 1\n\n# b\n" * 500 + "```",
    "| a | b |\n|---|---|\n" + "| cell | cell |\n" * 300,
    "## Heading",
    "~~~\n```\n~~~",
]


def words(html):
    """Less the heading of a table, which is repeated after a cut."""
    return re.sub(r"(?s)<style>.*?</style>|<thead>.*?</thead>|<[^>]*>", " ", html).split()


def shape(item):
    return [
        (item.child(row).data(KEY), item.child(row).text(), shape(item.child(row))) for row in range(item.rowCount())
    ]


@st.composite
def scenes(draw):
    rows = {}
    for number in draw(st.lists(st.integers(0, 9), unique=True)):
        parent, name = draw(st.sampled_from(["", *rows])), draw(st.sampled_from(["a", "B", "b 2", "b 10"]))
        rows[str(number)] = Row(str(number), parent, number, name, "MESH", draw(st.integers(0, 1)))
    return rows


@given(st.lists(scenes(), min_size=2, max_size=4))
def test_a_tree_that_follows_changes_equals_one_built_afresh(qapp, versions):
    model = SceneModel()
    for rows in versions:
        changed = [row for row in rows.values() if model.rows.get(row.key) != row]
        model.update(changed, list(model.rows.keys() - rows.keys()), asyncio.run(model.moves(changed)))
        fresh = asyncio.run(SceneModel.of(rows.values()))
        assert (shape(model.items[""]), model.rows) == (shape(fresh.items[""]), rows)


@given(st.lists(st.sampled_from(BLOCKS), max_size=5), st.floats(0, 1))
def test_sections_show_the_same_words_and_hold_still_as_text_arrives(blocks, fraction):
    text = "\n\n".join(blocks)
    pieces = sections(text)
    assert [word for piece in pieces for word in words(render_markdown(piece))] == words(render_markdown(text))
    assert max(map(len, pieces)) < 6000
    settled = sections(text[: round(len(text) * fraction)])[:-1]
    assert pieces[: len(settled)] == settled


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("move @Chair Leg, then @Chair.", ["Chair Leg", "Chair"]),
        ("@Chair.001 and (@Chair)", ["Chair.001", "Chair"]),
        ("把@椅子变红", ["椅子"]),
        ("me@Chair, @Chairs, @ Chair, @", []),
    ],
)
def test_a_mention_is_the_longest_whole_name(text, found):
    assert mentions(text, {"Chair", "Chair Leg", "Chair.001", "椅子"}) == found


@given(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), st.booleans())
def test_a_sliders_range_holds_its_value_and_is_never_absurd(numbers, whole):
    low, value, high = sorted(numbers)
    start, end = slider_range(value, low, high, whole=whole)
    assert low <= start <= value <= end <= high
    assert end - start <= max(360, abs(value) * 50)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("I;16", 16384, "PNG", (64, 64, 64)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("RGBA", (0, 0, 0, 0), "PNG", (122, 128, 138)),
        ("P", 0, "GIF", (0, 0, 0)),
        ("RGB", (0, 0, 255), "WEBP", (0, 0, 255)),
    ],
)
def test_a_reference_looks_the_same_however_it_was_saved(tmp_path, mode, colour, kind, seen):
    Image.new(mode, (40, 20), colour).save(tmp_path / "misnamed.png", kind)
    sent = Image.open(io.BytesIO(base64.b64decode(read_reference(tmp_path / "misnamed.png").base64)))
    assert sent.getpixel((5, 5)) == pytest.approx(seen, abs=4)


def test_a_phone_photo_is_turned_upright_and_loses_its_location_and_a_cut_one_is_refused(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Where I live"
    Image.effect_noise((400, 200), 60).save(tmp_path / "photo.jpg", exif=exif)
    sent = base64.b64decode(read_reference(tmp_path / "photo.jpg").base64)
    assert (Image.open(io.BytesIO(sent)).size, b"Where I live" in sent) == ((200, 400), False)
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "photo.jpg").read_bytes()[:2000])
    with pytest.raises(UserError, match="damaged"):
        read_reference(tmp_path / "cut.jpg")
