import gzip
import io
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from lxml import etree

from pmml_assoc import (
    AssociationModel,
    AssociationRule,
    Field,
    Item,
    ItemSet,
    ModelError,
    OutputField,
    PmmlAssocError,
    read,
    to_bytes,
    write,
)
from tests import strategies
from tests.support import FIXTURES


def model_of(*rules, **attributes):
    return AssociationModel(
        rules or [AssociationRule(["milk"], ["bread"], 0.5, 1.0)],
        **{"number_of_transactions": 4} | attributes,
    )


@given(strategies.models())
def test_round_trip(model):
    written = to_bytes(model)
    assert read(written) == model
    assert to_bytes(read(written)) == written


def test_round_trip_across_chunks_and_batches():
    sets = [ItemSet([f"a{n % 251}", f"b{n // 251}"], n / 1e5) for n in range(70_000)]
    extension = '<Extension name="note">a <b xmlns="urn:x">c</b></Extension>'
    rules = [
        AssociationRule(
            one, other, n / 1e5, 0.5, n if n > 60_000 else None, extensions=None if n % 999 else extension
        )
        for n, (one, other) in enumerate(zip(sets, reversed(sets), strict=True))
    ]
    model = model_of(*rules)
    again = pickle.loads(pickle.dumps(read(to_bytes(model))))
    assert again == model
    assert [rule.extensions for rule in again.rules] == [rule.extensions for rule in rules]


def test_a_new_model_follows_the_portable_recipe():
    root = etree.fromstring(to_bytes(model_of()))
    assert (root.tag, root.get("version")) == ("{http://www.dmg.org/PMML-4_4}PMML", "4.4")
    tags = [etree.QName(child).localname for child in root.find("{*}AssociationModel")]
    assert tags == ["MiningSchema", "Output", "Item", "Item", "Itemset", "Itemset", "AssociationRule"]
    assert root.find(".//{*}Timestamp") is root.find(".//{*}Value") is None
    explicit = {"feature", "dataType", "algorithm", "rank", "rankBasis", "rankOrder", "isMultiValued"}
    assert all(explicit <= set(field.attrib) for field in root.iter("{*}OutputField"))


def test_a_table_model_gets_a_field_per_column():
    rule = AssociationRule(
        [Item("Area=urban", field="Area", category="urban")], [Item("Water", field="Water")], 0.5, 1
    )
    assert read(to_bytes(model_of(rule))).fields == (Field("Area"), Field("Water", data_type="boolean"))
    assert read(to_bytes(model_of(rule), version="4.2")).items == (Item("Area=urban"), Item("Water"))


def test_edited_fields_and_outputs_are_written():
    shop = read(FIXTURES / "shop.pmml")
    fields = [Field("till", usage="group"), Field("product", values=["tea"], missing_value_replacement="tea")]
    edited = replace(shop, fields=fields, outputs=[replace(shop.outputs[0], feature="affinity", rank=2)])
    assert read(to_bytes(edited)) == edited


@pytest.mark.parametrize(
    ("read_as", "written_as"), [("3.2", "4.4"), ("4.0", "4.4"), ("4.1", "4.1"), ("4.4.1", "4.4.1")]
)
def test_version_is_kept_from_4_1(read_as, written_as):
    assert read(to_bytes(read(to_bytes(model_of(), version=read_as)))).version == written_as


def test_the_same_bytes_under_any_hash_seed():
    program = (
        "import pmml_assoc as p; rules = {p.AssociationRule(set('abcde') - {c}, {c}, .5, 1) for c in 'abc'};"
        "p.write(p.AssociationModel(rules, number_of_transactions=2), '-')"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (model_of(AssociationRule(["bell\x07"], ["b"], 0.5, 1)), r"item value 'bell\\x07'"),
        (model_of(name="a\x00"), r"name 'a\\x00'"),
        (model_of(AssociationRule(["a"], ["b"], 0.5, 50)), "confidence 50"),
        (model_of(AssociationRule(["a"], ["b"])), "has no support"),
        (model_of(*[AssociationRule(["a"], [c], 0.5, 1, id="x") for c in "bc"]), "id of an earlier rule"),
        (model_of(number_of_transactions=None), "no numberOfTransactions"),
        (model_of(items=[Item("x", field="f")], fields=[Field("g")]), "undefined field"),
        (model_of(AssociationRule(["a"], ["b"], 0.5, 1, extensions="<Other/>")), "Other"),
        (model_of(AssociationRule(["a"], ["b"], 0.5, 1, extensions="<Extension>")), "cannot be written"),
    ],
)
def test_a_refused_model_leaves_the_old_file(model, words, tmp_path):
    target = tmp_path / "model.pmml"
    target.write_text("old")
    with pytest.raises(ModelError, match=words):
        write(model, target)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_file(tmp_path):
    pytest.importorskip("resource")
    target = tmp_path / "model.pmml"
    target.write_text("old")
    program = (
        "import resource, sys, pmml_assoc.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000));"
        "pmml_assoc.cli.main(['convert', *sys.argv[1:]])"
    )
    command = [sys.executable, "-B", "-c", program, FIXTURES / "shop.pmml", "-o", target]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (2, f"error: cannot write {target}: File too large\n")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_targets(tmp_path):
    model, stream = model_of(), io.BytesIO()
    write(model, stream)
    write(model, tmp_path / "m.pmml.gz")
    assert gzip.decompress((tmp_path / "m.pmml.gz").read_bytes()) == stream.getvalue() == to_bytes(model)
    with pytest.raises(PmmlAssocError, match="cannot write"):
        write(model, tmp_path / "absent" / "m.pmml")


def test_a_link_and_a_files_mode_survive(tmp_path):
    real, link = tmp_path / "real.pmml", tmp_path / "link.pmml"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write(model_of(), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, read(real)) == (True, 0o600, model_of())


def test_stray_text_is_not_dropped_without_a_word():
    stray = to_bytes(model_of()).replace(b"<AssociationRule ", b"oops<AssociationRule ")
    assert "'oops'" in str(write(read(stray), io.BytesIO()).only("text-dropped"))


@pytest.mark.parametrize("parent", [b"<Header>", b'<Itemset id="1" numberOfItems="1">'])
def test_namespaces_inside_an_extension_survive(parent):
    pmml = b"http://www.dmg.org/PMML-4_4"
    inner = b'<a xmlns="urn:x"><p:b xmlns:p="%b"><p:c/><d/></p:b><e xmlns=""/></a><f/>' % pmml
    before = to_bytes(model_of()).replace(parent, parent + b"<Extension>" + inner + b"</Extension>")
    tags = [
        [e.tag for e in etree.fromstring(xml).find(".//{*}Extension").iter()]
        for xml in (before, to_bytes(read(before)))
    ]
    assert tags[0] == tags[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outputs": [OutputField("best", rank_basis="lfit")]}, "'best' cannot have rankBasis='lfit'.*lift"),
        ({"outputs": [OutputField("best", feature="item")]}, "'best' cannot have feature='item'"),
        ({"fields": [Field("product", usage="input")]}, "'product' cannot have usageType='input'"),
        ({"fields": [Field("new", data_type="str")]}, "'new' cannot have dataType='str'"),
    ],
)
def test_a_misspelt_choice_is_refused_rather_than_set_aside(change, message):
    with pytest.raises(ModelError, match=message):
        to_bytes(replace(read(FIXTURES / "shop.pmml"), **change))


def test_a_changed_field_survives_beside_another_model():
    text = (FIXTURES / "shop.pmml").read_bytes()
    element = text[text.index(b"<AssociationModel") : text.index(b"</PMML>")]
    model = read(text.replace(element, element * 2))
    changed = replace(model, fields=[model.fields[0], Field("product", missing_values=["?"])])
    assert read(to_bytes(changed)) == changed


def test_is_scorable_is_never_rewritten_in_silence():
    def written(value):
        text = (
            (FIXTURES / "shop.pmml").read_bytes().replace(b"modelName", b'isScorable="%b" modelName' % value)
        )
        file = io.BytesIO()
        return write(text, file).codes, etree.fromstring(file.getvalue())[-1].get("isScorable")

    assert written(b"0") == (set(), "0")
    assert written(b"False") == ({"value-respelt"}, "false")
    assert written(b"no") == ({"not-in-version"}, None)


def test_items_that_an_old_version_would_merge_are_refused():
    hot, cold = (Item(f"{field} tea", field=field, category="tea") for field in ("hot", "cold"))
    fields = [Field("till", usage="group"), Field("hot"), Field("cold")]
    model = AssociationModel(
        [AssociationRule([hot], [cold], 0.5, 1)], fields=fields, number_of_transactions=2
    )
    with pytest.raises(ModelError, match="would call two items 'tea'"):
        to_bytes(model, version="4.2")


def test_an_element_outside_the_namespace_is_named_as_the_cause():
    text = (
        (FIXTURES / "shop.pmml").read_bytes().replace(b"<AssociationRule ", b'<AssociationRule xmlns="" ', 1)
    )
    with pytest.raises(ModelError, match=r"(?s)'AssociationRule'.*put it in the document's namespace"):
        to_bytes(text)


ANOTHER_RULE = '<AssociationRule antecedent="1" consequent="2" support="0.1" confidence="0.1">'


@pytest.mark.parametrize(
    "extensions",
    [
        [f"<Extension/></AssociationRule>{ANOTHER_RULE}<Extension/>", None],
        ["<Extension/><!--", "--><Extension/>"],
    ],
    ids=["adds a rule", "hides a rule"],
)
def test_extensions_cannot_change_the_rules_that_are_written(extensions):
    rules = [
        AssociationRule(["a"], [b], 0.5, 1, extensions=xml) for b, xml in zip("bc", extensions, strict=True)
    ]
    with pytest.raises(ModelError, match="extensions of an AssociationRule are not well-formed"):
        to_bytes(model_of(*rules))
