"""Small wordnets, made up for the tests: two in WN-LMF, and one in database files."""

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""

ENGLISH = """
<Lexicon id="toy" label="Toy English" language="en-GB" email="-" license="CC0" version="1">
  <LexicalEntry id="e1"><Lemma writtenForm="bank" partOfSpeech="n"/>
    <Sense id="toy-bank__1.17.01.." synset="toy-00000001-n"><Count>2</Count></Sense>
    <Sense id="toy-bank__1.14.00.." synset="toy-00000002-n"><Count>30</Count></Sense>
  </LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="banker's house" partOfSpeech="n"/>
    <Sense id="toy-banker-ap-s_house__1.14.00.." synset="toy-00000002-n"><Count>4</Count></Sense>
  </LexicalEntry>
  <LexicalEntry id="e3"><Lemma writtenForm="firm" partOfSpeech="n"/>
    <Sense id="s3" dc:identifier="firm%1:14:00::" synset="toy-00000003-n"/>
  </LexicalEntry>
  <LexicalEntry id="e4"><Lemma writtenForm="group" partOfSpeech="n"/>
    <Sense id="toy-group__1.03.00.." synset="toy-00000004-n"/>
  </LexicalEntry>
  <LexicalEntry id="e5"><Lemma writtenForm="river" partOfSpeech="n"/>
    <Sense id="toy-river__1.17.00.." synset="toy-00000005-n"/>
  </LexicalEntry>
  <LexicalEntry id="e6"><Lemma writtenForm="shut" partOfSpeech="v"/>
    <Sense id="toy-shut__2.35.00.." synset="toy-00000006-v"/>
  </LexicalEntry>
  <LexicalEntry id="e7"><Lemma writtenForm="close" partOfSpeech="v"/>
    <Sense id="toy-close__2.35.00.." synset="toy-00000006-v"/>
  </LexicalEntry>
  <LexicalEntry id="e8"><Lemma writtenForm="undo" partOfSpeech="v"/><Form writtenForm="undid"/>
    <Sense id="toy-undo__2.35.00.." synset="toy-00000007-v"/>
  </LexicalEntry>
  <LexicalEntry id="e9"><Lemma writtenForm="open" partOfSpeech="v"/>
    <Sense id="toy-open__2.35.00.." synset="toy-00000007-v">
      <SenseRelation relType="antonym" target="toy-close__2.35.00.."/>
    </Sense>
  </LexicalEntry>
  <Synset id="toy-00000001-n" ili="i1" partOfSpeech="n" lexfile="noun.object">
    <Definition>land beside a river</Definition>
    <SynsetRelation relType="holo_part" target="toy-00000005-n"/>
  </Synset>
  <Synset id="toy-00000002-n" ili="i2" partOfSpeech="n" lexfile="noun.group" members="e2 e1">
    <Definition>a firm that lends money</Definition>
    <SynsetRelation relType="hypernym" target="toy-00000003-n"/>
    <Example>the bank turned us down</Example>
  </Synset>
  <Synset id="toy-00000003-n" ili="i3" partOfSpeech="n" lexfile="noun.group">
    <Definition>a group that trades</Definition>
    <SynsetRelation relType="hypernym" target="toy-00000004-n"/>
  </Synset>
  <Synset id="toy-00000004-n" ili="i4" partOfSpeech="n" lexfile="noun.Tops">
    <Definition>several taken together</Definition>
  </Synset>
  <Synset id="toy-00000005-n" ili="i5" partOfSpeech="n" lexfile="noun.object">
    <Definition>much water on its way to the sea</Definition>
  </Synset>
  <Synset id="toy-00000006-v" ili="in" partOfSpeech="v" lexfile="verb.contact">
    <Definition>block the way in</Definition>
  </Synset>
  <Synset id="toy-00000007-v" ili="i7" partOfSpeech="v" lexfile="verb.contact">
    <Definition>clear the way in</Definition>
  </Synset>
</Lexicon>
"""

ITALIAN = """
<Lexicon id="mini" label="Mini" language="it" email="-" license="CC BY 4.0" version="2">
  <LexicalEntry id="i1"><Lemma writtenForm="banco" partOfSpeech="n"/>
    <Sense id="i1a" synset="mini-seat"/><Sense id="i1b" synset="mini-shore"/>
    <Sense id="i1c" synset="mini-lender"/>
  </LexicalEntry>
  <LexicalEntry id="i2"><Lemma writtenForm="cassa di risparmio" partOfSpeech="n"/>
    <Sense id="i2a" synset="mini-lender"/>
  </LexicalEntry>
  <LexicalEntry id="i3"><Lemma writtenForm="comunità" partOfSpeech="n"/>
    <Sense id="i3a" synset="mini-group"/>
  </LexicalEntry>
  <LexicalEntry id="i4"><Lemma writtenForm="fiume" partOfSpeech="n"/>
    <Sense id="i4a" synset="mini-river"/>
  </LexicalEntry>
  <LexicalEntry id="i5"><Lemma writtenForm="aprire" partOfSpeech="v"/>
    <Sense id="i5a" synset="mini-open"/>
  </LexicalEntry>
  <LexicalEntry id="i7"><Lemma writtenForm="e" partOfSpeech="n"/>
    <Sense id="i7a" synset="mini-east"/>
  </LexicalEntry>
  <LexicalEntry id="i6"><Lemma writtenForm="ma" partOfSpeech="c"/>
    <Sense id="i6a" synset="mini-but"/>
  </LexicalEntry>
  <Synset id="mini-seat" ili="" partOfSpeech="n"><Definition>un sedile lungo</Definition></Synset>
  <Synset id="mini-shore" ili="i1" partOfSpeech="n"/>
  <Synset id="mini-lender" ili="i2" partOfSpeech="n"/>
  <Synset id="mini-gap" ili="i3" partOfSpeech="n" lexicalized="false"/>
  <Synset id="mini-group" ili="i4" partOfSpeech="n"/>
  <Synset id="mini-river" ili="i5" partOfSpeech="n"/>
  <Synset id="mini-open" ili="i7" partOfSpeech="v"/>
  <Synset id="mini-east" ili="" partOfSpeech="n"/>
  <Synset id="mini-but" ili="" partOfSpeech="c"/>
</Lexicon>
"""


# Offsets are looked up as names, so they need not be the lines' places.
DATABASE = {
    "data.noun": """\
00000001 17 n 01 bank 1 001 @ 00000003 n 0000 | land beside a river; "a muddy bank"
00000002 14 n 02 bank 0 Firm 0 001 + 00000001 v 0101 | a firm that lends money
00000003 05 n 01 goose 0 001 ~ 00000001 n 0000 | a large bird
""",
    "index.noun": """\
bank n 2 1 @ 2 2 00000001 00000002
firm n 1 0 1 0 00000002
goose n 1 0 1 0 00000003
""",
    "data.verb": "00000001 40 v 01 bank 0 001 + 00000002 n 0101 01 + 02 00 | keep money\n",
    "index.verb": "bank v 1 1 + 1 0 00000001\n",
    "data.adj": """\
00000001 00 a 01 wet 1 001 & 00000002 a 0000 | covered with water
00000002 00 s 01 muddy(a) 0 001 & 00000001 a 0000 | wet with mud
""",
    "index.adj": "muddy a 1 1 & 1 0 00000002\nwet a 1 1 & 1 0 00000001\n",
    "data.adv": "  1 Toy WordNet 0.1 is free\n00000001 02 r 01 well 0 000 | in a good way\n",
    "index.adv": "well r 1 0 1 0 00000001\n",
    "index.sense": "bank%1:14:00:: 00000002 2 3\nmuddy%5:00:00:wet:01 00000002 1 0\n",
    "cntlist.rev": "bank%1:14:00:: 2 3\nbank%1:17:01:: 1 5\n",
    "noun.exc": "geese goose\n",
    **dict.fromkeys(("verb.exc", "adj.exc", "adv.exc"), ""),
}


def write_database(folder, changed=None):
    folder.mkdir()
    for name, text in (DATABASE | (changed or {})).items():
        (folder / name).write_text(text)
    return folder


def write_lmf(path, *lexicons):
    path.write_text(HEAD + "".join(lexicons) + "</LexicalResource>\n", "utf-8")
    return path
