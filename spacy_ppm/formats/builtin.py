"""The rules that come with the package.

Every repeat is bounded, or ends its pattern and so cannot fail, which keeps the search linear.
"""

from .rule import Rule


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _values(text: str) -> tuple[str, ...]:
    return tuple(text.split("|"))


_MONTHS = _words(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec spring summer autumn fall winter "
    "januar jänner februar märz mär mai juni juli oktober okt dezember dez "
    "janvier janv février févr fév mars avril avr juin juillet juil août septembre octobre "
    "novembre décembre déc "
    "enero ene febrero marzo abril abr mayo junio julio agosto ago septiembre octubre noviembre "
    "diciembre dic "
    "gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre "
    "janeiro fevereiro fev março maio junho julho setembro outubro novembro dezembro "
    "januari februari maart mrt mei augustus maj augusti marts "
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada "
    "grudnia января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
)
_CURRENCY_CODES = _words("USD EUR GBP CHF CAD AUD NZD JPY CNY INR BRL MXN SEK NOK DKK PLN CZK Rs")

_DIGITS = "0-9０-９٠-٩۰-۹०-९"
_SPACE = r"[ \xa0\u202f\u2009]"
_HYPHEN = "[-‐‑‒–—−]"
_TO = rf"{_SPACE}?{_HYPHEN}{{1,3}}{_SPACE}?"
# Not in the middle, or short of the end, of a longer number such as 3.14 or 555-0100.
_OPEN = r"(?<!\d[-–./])"
_CLOSE = r"(?![-–./]?\d)"

_YEAR = r"(?:1[5-9]|20)\d\d"
_NOT_INITIAL_AND_YEAR = rf"(?!(?<=\b[A-Z][. ]){_YEAR}|(?<=\b[A-Z]\. ){_YEAR})"  # "Ito, S. 1990"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|º)?"
_DAYS = rf"{_DAY}(?:\.?{_TO}{_DAY})?"
_MONTH = rf"(?=[^\W\d]{{3}})(?i:{'|'.join(_MONTHS)})\b"
_DATE = Rule(
    rf"{_OPEN}(?:{_YEAR}(?:[-/.][01]?\d[-/.][0-3]?\d|{_HYPHEN}(?:0\d|1[0-2])"
    rf"|年(?:\d\d?月(?:\d\d?日)?)?|,? {_MONTH}(?:\.? {_DAY}(?![:(]))?|[a-f]\b|(?!{_TO}\d))"
    rf"|[0-3]?\d[-/.][0-3]?\d[-/.](?:{_YEAR}|\d\d)|[01]?\d/{_YEAR}"
    rf"|{_DAYS}\.?[ \xa0-]?(?:de |of )?{_MONTH}(?:\.?,?[ \xa0-]?(?:de )?{_YEAR}|-\d\d)?)"
    r"(?![-–/]?\d)",
    names=_words("date year issued published datum jahr année fecha año ano anno jaar dob"),
    examples=_values(
        "1998|2004|2011|2019|2023|1987a|January 2006|Feb. 1995|March 3, 2021|14 April 2009|"
        "May 1992|June 12-15, 2017|July 2001|Aug 2014|September 1989|Oct. 2020|November 1996|"
        "Dec. 2008|2022-03-09|27/11/2015|5. März 2018|12 juin 2010|3 de mayo de 2016"
    ),
    leads=_MONTHS,
    announced=rf"{_DAYS}(?:,? ?{_YEAR})?(?![-–/:]?\d)",
    starts=_DIGITS,
    learnable=True,
)

_PAGES = Rule(
    rf"{_OPEN}\d{{1,5}}{_TO}[A-Za-z]?\d{{1,5}}(?![-–/]?\d)",
    names=_words("pages page pp pagerange seiten páginas pagine"),
    cues=_words("pp. pages p. page pgs. pg. S. Seiten Seite págs. pág. páginas pagg. blz. str. с."),
    examples=_values("12-19|101-118|1123-45|233–260|pp. 45-67|pages 301-312|p. 88|S. 17-29"),
    announced=rf"{_NOT_INITIAL_AND_YEAR}\d{{1,5}}(?:ff?\b)?(?!\d|{_TO}\d)",
    starts=_DIGITS,
    learnable=True,
)

_VOLUME = Rule(
    rf"\d{{1,4}}(?= ?\(\d{{1,3}}(?:[-–/]\d{{1,3}})?\)|: ?\d{{1,5}}{_TO}\d)",
    names=_words("volume vol band tome tomo volumen jahrgang"),
    cues=_words("vol. volume vols. v. Bd. Band Jg. Jahrgang tome t. tomo volumen jrg. т."),
    examples=_values("3|12|27|104|vol. 8|Vol. 41|volume 2|Bd. 15"),
    announced=rf"{_NOT_INITIAL_AND_YEAR}\d{{1,4}}",
    starts=_DIGITS,
    broad=True,
    learnable=True,
)

_ISSUE = Rule(
    r"(?:(?<=\d\()|(?<=\d \())\d{1,3}(?:[-–/]\d{1,3})?(?=\))",
    names=_words("issue heft ausgabe fascicolo fascicule"),
    cues=_words("no. number issue iss. nos. num. Nr. Heft H. n° nº n. núm. numéro fasc."),
    examples=_values("1|2|4|11|3-4|no. 2|No. 6|issue 3|Nr. 1"),
    announced=rf"{_NOT_INITIAL_AND_YEAR}\d{{1,4}}(?:[-–/]\d{{1,3}})?",
    starts=_DIGITS,
    broad=True,
    learnable=True,
)

# Closing punctuation belongs to the sentence, and a bracket to the link only if it opened there.
_LINK_PART = r"""[^\s\0<>"()\[\]]"""
_LINK_END = r"""[^\s\0<>"()\[\].,;:!?'”’]"""
_PATH = rf"(?:{_LINK_PART}{{0,20}}?(?:{_LINK_END}|\({_LINK_PART}{{1,80}}\)))+"
_HOST = r"(?:[A-Za-z0-9À-ÿ-]{1,63}\.){1,6}"

_URL = Rule(
    rf"(?i:https?://|ftp://|www\.){_PATH}"
    rf"|(?<![\w@.-]){_HOST}(?:com|org|net|edu|gov|info|io|eu|uk|de|fr|es|it|nl|ch|ca|au|br)"
    rf"(?![\w@-]|\.\w)(?:(?=/){_PATH})?",
    names=_words("url link website web homepage uri webseite"),
    cues=_words("URL web website online link"),
    examples=_values(
        "https://www.example.org/papers/index.html|http://example.com/a?id=7|www.example.net"
    ),
    starts="A-Za-z0-9",
)

_EMAIL = Rule(
    rf"(?<![A-Za-z0-9À-ÿ_.%+-])[A-Za-z0-9À-ÿ_.%+'-]{{1,64}}@{_HOST}[A-Za-z]{{2,24}}",
    names=_words("email mail emailaddress courriel correo"),
    cues=_words("e-mail email mail mailto courriel correo"),
    examples=_values("info@example.com|j.doe@mail.example.org|e-mail: sales@example.net"),
    starts="A-Za-z0-9À-ÿ",
)

_DECIMAL = r"\d{1,20}(?:[.,'’]\d{1,20}){0,5}"
_SIGNS = "$€£¥₹₽₩₺₪"
# The digits of an unmistakable price or date. A sign between two numbers may belong to either.
_PRICE_OR_DATE = (
    rf"(?<=[{_SIGNS}]){_DECIMAL}|(?<!\d[.,]){_DECIMAL}(?={_SPACE}?[{_SIGNS}](?!{_SPACE}?\d))"
    rf"|{_OPEN}(?:{_YEAR}[-/.][01]\d[-/.][0-3]\d|[0-3]?\d[-/.][0-3]?\d[-/.]{_YEAR}){_CLOSE}"
)

_BREAK = rf"(?:{_SPACE}?[-‐‑–./]{_SPACE}?|{_SPACE})"
_PHONE = Rule(
    rf"{_OPEN}(?:(?:\+?1{_BREAK}?)?(?:\(\d{{3}}\){_BREAK}?|\d{{3}}{_BREAK})\d{{3}}{_BREAK}\d{{4}}"
    rf"|\+\d{{1,3}}{_BREAK}?(?:\(\d{{1,4}}\){_BREAK}?)?\d(?:{_BREAK}?\d){{5,11}}"
    rf"|\(\d{{2,5}}\){_BREAK}?\d(?:{_BREAK}?\d){{5,8}}"
    # A national number opens with 0, as do some postcodes and dates.
    rf"|(?!\d{{5}}-\d{{3,4}}\b|\d\d[-./]\d\d[-./]{_YEAR})0\d(?:{_BREAK}?\d){{7,10}}"
    rf"|[2-9]\d{{2,3}}-\d{{4}}|[2-9]\d{{9}}){_CLOSE}(?:,? ?(?:x|ext\.?) ?\d{{1,5}})?",
    names=_words(
        "phone telephone tel phonenumber mobile cell fax telefon telefono teléfono telefone fone "
        "téléphone telefoon"
    ),
    cues=_words(
        "tel. phone telephone ph. fax mobile mob. cell call Telefon tél. teléfono telf. telefono "
        "telefone fone fones тел."
    ),
    examples=_values(
        "(212) 555-0142|415-555-0187|555-0123|+44 20 7946 0321|030 23125 456|01 99 00 12 34|"
        "tel. 617 555 0110|phone: +1 303 555 0169"
    ),
    announced=rf"\d(?:{_BREAK}?\d){{4,12}}",
    starts=_DIGITS + "+(",
    lookalikes=_PRICE_OR_DATE,
)

_DOI = Rule(
    rf"(?:(?:https?://)?(?:dx\.)?doi\.org/)?10\.\d{{4,9}}/{_PATH}",
    names=("doi",),
    cues=("doi",),
    examples=_values(
        "10.1000/182|10.5555/j.abc.2019.04.012|doi:10.5555/s10021-007-9034-x|"
        "https://doi.org/10.5555/3295222.3295349"
    ),
    starts="1hd",
)

_ISBN = Rule(
    rf"{_OPEN}(?:97[89](?:[-‐– ]?\d){{10}}|\d{{9}}[\dXx]"
    rf"|(?=[\d-]{{11}}-[\dXx])\d{{1,5}}-\d{{1,7}}-\d{{1,7}}-[\dXx]){_CLOSE}",
    names=_words("isbn isbn10 isbn13"),
    cues=("ISBN",),
    examples=_values("978-1-23456-789-7|9781234567897|ISBN 0-12-345678-9|ISBN 123456789X"),
    announced=r"(?:\d[-‐– ]?){9}[\dXx]",
    starts=_DIGITS,
)

_AMOUNT = rf"(?:\d{{1,3}}(?:{_SPACE}\d{{3}}){{1,3}}(?:,\d\d)?(?!\d)|{_DECIMAL})(?:[.,]-)?"
_PRICE = Rule(
    rf"(?:(?:US|R|A|C|NZ|HK)\$|[{_SIGNS}]){_SPACE}?{_AMOUNT}(?:[kKM]\b| (?:mil|million)\b)?"
    rf"|(?<!\d[.,]){_AMOUNT}{_SPACE}?(?:[{_SIGNS}円元](?!\d)"
    rf"|(?i:{'|'.join(_CURRENCY_CODES)}|euros?|dollars?|reais|kr|zł|Kč)\b)"
    rf"|(?<!\d[.,])\d{{1,6}}[.,]\d\d(?![.,]?\d)",
    names=_words("price cost fee rent salary preis prix precio prezzo preço prijs valor"),
    cues=_words("price cost Preis prix precio prezzo preço prijs valor"),
    examples=_values("$12.99|$1,250|£45|€ 8,50|19,90 €|EUR 300|75 USD|R$ 1.200,00|price: $60"),
    leads=_CURRENCY_CODES,
    announced=_AMOUNT,
    starts=_DIGITS + _SIGNS + "URACNH",
)

_POSTCODE_NAMES = _words(
    "postcode postalcode zip zipcode plz postleitzahl cep codepostal códigopostal pincode"
)
# The commonest postcodes on their own, which are found several times faster.
_ZIP = Rule(
    r"\d{5}(?:[-–]\d{4})?",
    names=_POSTCODE_NAMES,
    examples=_values("10027|60614|94110|02139|30305-1742"),
    starts="0-9",
    learnable=True,
    lookalikes=_PRICE_OR_DATE,
)
_POSTCODE = Rule(
    r"\d{5}(?:[-–]\d{3,4})?|\d{6}|\d{4} ?[A-Z]{2}\b|\d{4}-\d{3}"  # most, NL, PT
    rf"|{_OPEN}(?:\d\d-\d{{3}}|\d{{3}}-\d{{4}}|\d{{3}} \d\d){_CLOSE}"  # PL, JP, SE and CZ
    r"|(?i:[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"  # GB, CA
    r"|[A-Z]\d[\dW] [A-Z][A-Z\d]{3}\b|(?:A|B|CH|D|DK|F|I|L)-\d{4,5}",  # IE, with a country
    names=_POSTCODE_NAMES,
    cues=_words("zip postcode PLZ CEP CP CAP"),
    examples=_values("10027|30305-1742|80331|SW4 7AB|M14 5TQ|K2P 1L4|1017 CT|01310-100"),
    announced=r"\d{4}",
    starts=_DIGITS + "A-Za-z",
    lookalikes=_PRICE_OR_DATE,
)

_VULGAR = "¼-¾⅐-⅞"
_PART = (
    r"(?:\d{1,4}[ \xa0-])?\d{1,3}[/⁄]\d{1,3}(?![/⁄]?\d)"
    rf"|(?:\d{{1,4}}[ \xa0-]?)?[{_VULGAR}]"
)
_FRACTION = Rule(
    rf"(?<!\d/)(?:{_PART})",
    names=_words("fraction"),
    examples=_values("1/2|1/4|3/4|2/3|1 1/2|½|¼|2½"),
    starts=_DIGITS + _VULGAR,
)
_NUMBER = Rule(
    f"{_PART}|{_DECIMAL}",
    names=_words("count qty quantity amount menge anzahl quantité cantidad quantidade"),
    examples=_values("1|2|3|4|6|12|25|100|250|1.5"),
    starts=_DIGITS + _VULGAR,
    broad=True,
)

# Where several fit a field's values equally well, the first is taken.
RULES = {
    "doi": _DOI,
    "email": _EMAIL,
    "url": _URL,
    "date": _DATE,
    "phone": _PHONE,
    "isbn": _ISBN,
    "zip": _ZIP,
    "pages": _PAGES,
    "postcode": _POSTCODE,
    "price": _PRICE,
    "fraction": _FRACTION,
    "volume": _VOLUME,
    "issue": _ISSUE,
    "number": _NUMBER,
}
