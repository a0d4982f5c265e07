"""The fonts that LuaLaTeX should try for the characters that Latin Modern lacks."""

import re
import unicodedata
from collections.abc import Iterable

_CJK = (
    "Noto Serif CJK SC",
    "Noto Sans CJK SC",
    "WenQuanYi Micro Hei",
    "Songti SC",
    "SimSun",
    "Yu Gothic",
    "Malgun Gothic",
)
_GENERAL = (
    "Noto Serif",
    "DejaVu Serif",
    "DejaVu Sans",
    "FreeSerif",
    "Times New Roman",
    "Nirmala UI",
    "Arial Unicode MS",
)
_SYMBOLS = (
    "Noto Sans Symbols",
    "Noto Sans Symbols2",
    "Noto Sans Math",
    "Symbola",
    "Segoe UI Symbol",
    "Noto Color Emoji",
)
_IN_LATIN_MODERN = "‘’“”–—…"
# Each script that has a Noto family of its own, with the OpenType tag that has its letters joined and ordered.
_TAGS = """
Adlam=adlm Ahom=ahom Anatolian_Hieroglyphs=hluw Arabic=arab Armenian=armn Avestan=avst Balinese=bali
Bamum=bamu Bassa_Vah=bass Batak=batk Bengali=bng2 Bhaiksuki=bhks Brahmi=brah Buginese=bugi Buhid=buhd
Canadian_Aboriginal=cans Carian=cari Caucasian_Albanian=aghb Chakma=cakm Cham=cham Cherokee=cher
Chorasmian=chrs Coptic=copt Cuneiform=xsux Cypriot=cprt Cypro_Minoan=cpmn Deseret=dsrt Devanagari=dev2
Dives_Akuru=diak Dogra=dogr Duployan=dupl Egyptian_Hieroglyphs=egyp Elbasan=elba Elymaic=elym Ethiopic=ethi
Georgian=geor Glagolitic=glag Gothic=goth Grantha=gran Gujarati=gjr2 Gunjala_Gondi=gong Gurmukhi=gur2
Hanifi_Rohingya=rohg Hanunoo=hano Hatran=hatr Hebrew=hebr Imperial_Aramaic=armi Inscriptional_Pahlavi=phli
Inscriptional_Parthian=prti Javanese=java Kaithi=kthi Kannada=knd2 Kayah_Li=kali Kharoshthi=khar Khmer=khmr
Khojki=khoj Khudawadi=sind Lao=lao Lepcha=lepc Limbu=limb Linear_A=lina Linear_B=linb Lisu=lisu Lycian=lyci
Lydian=lydi Mahajani=mahj Makasar=maka Malayalam=mlm2 Mandaic=mand Manichaean=mani Marchen=marc
Masaram_Gondi=gonm Medefaidrin=medf Meetei_Mayek=mtei Mende_Kikakui=mend Meroitic=merc Miao=plrd Modi=modi
Mongolian=mong Mro=mroo Multani=mult Myanmar=mym2 Nabataean=nbat Nandinagari=nand New_Tai_Lue=talu Newa=newa
Nko=nko Nushu=nshu Nyiakeng_Puachue_Hmong=hmnp Ogham=ogam Ol_Chiki=olck Old_Hungarian=hung Old_Italic=ital
Old_North_Arabian=narb Old_Permic=perm Old_Persian=xpeo Old_Sogdian=sogo Old_South_Arabian=sarb
Old_Turkic=orkh Old_Uyghur=ougr Oriya=ory2 Osage=osge Osmanya=osma Pahawh_Hmong=hmng Palmyrene=palm
Pau_Cin_Hau=pauc Phags_Pa=phag Phoenician=phnx Psalter_Pahlavi=phlp Rejang=rjng Runic=runr Samaritan=samr
Saurashtra=saur Sharada=shrd Shavian=shaw Siddham=sidd SignWriting=sgnw Sinhala=sinh Sogdian=sogd
Sora_Sompeng=sora Soyombo=soyo Sundanese=sund Syloti_Nagri=sylo Syriac=syrc Tagalog=tglg Tagbanwa=tagb
Tai_Le=tale Tai_Tham=lana Tai_Viet=tavt Takri=takr Tamil=tml2 Tangsa=tnsa Tangut=tang Telugu=tel2
Thaana=thaa Thai=thai Tibetan=tibt Tifinagh=tfng Tirhuta=tirh Toto=toto Ugaritic=ugar Vai=vai Vithkuqi=vith
Wancho=wcho Warang_Citi=wara Yezidi=yezi Yi=yi Zanabazar_Square=zanb
"""
_TAG_OF = {script.replace("_", " "): tag for script, tag in re.findall(r"(\w+)=(\w+)", _TAGS)}
# A character's Unicode name starts with that of its script, but for these.
_OTHER_NAMES = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH", "HANGUL", "BOPOMOFO"), "CJK"),
    **dict.fromkeys(("EXTENDED ARABIC", "AFGHANI", "RIAL"), "Arabic"),
    "ANATOLIAN": "Anatolian Hieroglyphs",
    "CANADIAN": "Canadian Aboriginal",
    "EGYPTIAN": "Egyptian Hieroglyphs",
}
_SCRIPT_NAMED = {script.upper(): script for script in _TAG_OF} | _OTHER_NAMES


def script_of(character: str) -> str:
    """Empty for Latin, Greek, Cyrillic and symbols, which the general fonts have."""
    words = re.split("[ -]", unicodedata.name(character, ""))
    openings = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next((_SCRIPT_NAMED[each] for each in openings if each in _SCRIPT_NAMED), "")


def _fonts_for(script: str) -> list[tuple[str, str]]:
    if script == "CJK":
        return [(font, "") for font in _CJK]
    serif = "Noto Naskh" if script == "Arabic" else "Noto Serif"
    candidates = (f"{serif} {script}", f"Noto Sans {script}", "Nirmala UI", "FreeSerif")
    return [(font, f"script={_TAG_OF[script]};") for font in candidates]


def fallback_fonts(characters: Iterable[str]) -> list[tuple[str, str]]:
    """Each with its shaping options, the best first. TeX uses those that it can find."""
    lacking = {each for each in characters if each > "\xff" and each not in _IN_LATIN_MODERN}
    if not lacking:
        return []
    first, *general = [(font, "") for font in (*_GENERAL, *_SYMBOLS)]
    scripts = sorted(set(map(script_of, lacking)) - {""})
    fonts = [first, *(font for script in scripts for font in _fonts_for(script)), *general]
    if any(unicodedata.east_asian_width(each) in "WF" for each in lacking):
        fonts += _fonts_for("CJK")
    return list(dict.fromkeys(fonts))


def is_right_to_left(characters: Iterable[str]) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in characters)
