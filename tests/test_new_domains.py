"""Kinds of list that the model was not developed on, with a small KB that lacks many values."""

import random
import re

import pytest

import spacy_ppm


def values(text):
    return re.split(r"\s*[|\n]\s*", text.strip())


def numbers(pattern, *ranges):
    draw = random.Random(pattern)
    return [pattern.format(*(draw.randint(*ends) for ends in ranges)) for _ in range(90)]


WINES = {
    "producer": values("""Château Belorme | Domaine des Trois Pierres | Weingut Aldenhoff
        Bodegas Valdemira | Tenuta San Lauro | Kestrel Ridge | Marlow & Finch | Quinta do Ervedo
        Domaine Paul Verrat | Cantina Borgheri | Stony Lark Vineyards | Château La Rive-Haute
        Weingut St. Odilia | Harrow Creek | Bodegas Luz de Arén | Maison Tessot | Ca' del Brolo
        Two Herons Estate | Domaine de l'Aubier | Poggio Marenzi | Château Montclavel"""),
    "grape": values("""Pinot Noir | Chardonnay | Riesling | Cabernet Sauvignon | Syrah | Merlot
        Sauvignon Blanc | Tempranillo | Sangiovese | Grüner Veltliner | Malbec | Chenin Blanc
        Nebbiolo | Pinot Gris | Cabernet Franc | Albariño | Gamay"""),
    "region": values("""Burgundy | Napa Valley | Mosel | Rioja | Tuscany | Côtes du Rhône | Douro
        Barossa Valley | Marlborough | Willamette Valley | Mendoza | Alsace | Piedmont | Wachau
        Ribera del Duero | Sonoma Coast | Stellenbosch | Loire Valley"""),
    "vintage": numbers("{}", (1998, 2023)),
    "price": numbers("${}", (24, 190)),
}
JOBS = {
    "name": values("""Ilse Varnhagen | Tom Okonedo | Priya Raghunath | Dana O'Keeffe | Wen Jiahui
        Marcus T. Bellweather | Sofia Andrade | Noor Haddadi | Peter van Oosten | Lucy Marchbank
        Kofi Ansong | Anna-Lena Roos | Diego Ferrante | Ruth Calloway | Sam Ishikura | Omar Belk
        Tom Marchbank | Greta Lindvall | Hugh Pellam | Maya Dorsett | Ivan Kostrov"""),
    "title": values("""Software Engineer | Head of Marketing | Senior Data Analyst | Nurse | CFO
        Vice President, Sales | Product Manager | Director of Operations | Research Scientist
        Account Executive | Chief Technology Officer | Paralegal | Senior Product Designer
        Head of Research | Operations Manager | Sr. Accountant | Marketing Coordinator | CEO"""),
    "employer": values("""Brightwell Systems | Norrland Bank | Acorn Health Group | Pell & Rowe LLP
        University of Eastmere | Tidewater Logistics, Inc. | Quillon Labs | Fenwick Foods Ltd
        City of Larkfield | Orbis Media | Halden Software | Kite Analytics, Inc. | Zentrik
        Bank of Westmoor | St. Brannock Hospital | Vantor Group | Copperleaf Labs"""),
    "city": values("""London | New York | Berlin | San Francisco | Toronto | Austin | Singapore
        Dublin | Cape Town | Chicago | Amsterdam | Leeds | San Diego | Oslo"""),
}
GERMAN = {
    "Name": values("""Jürgen Haberkorn | Anke Vollrath | Dr. Maren Süßkind | Özlem Karabulut
        Bäckerei Lindner GmbH | Hans-Peter Wohlgemuth | Sabine von Aken | Tobias Brehm | Ute Möhring
        Familie Grünewald | Karl Eschenbach | Lena Dittrich | Autohaus Rehm GmbH | Jonas Pfeil
        Dr. Uwe Kranich | Petra Haberkorn | Nils Obermeier | Heike Strauß"""),
    "Straße": values("""Hauptstraße | Am Mühlbach | Lindenweg | Bahnhofstr. | Karl-Marx-Allee
        Berliner Straße | Goetheplatz | An der Alten Kirche | Schillerstraße | Im Winkel | Ringstr.
        Gartenstraße | Amselweg | Kölner Str. | Friedrich-Ebert-Straße | Am Hang | Rosengasse
        Waldstraße"""),
    "Hausnummer": ["12a", "7 b", "3-5", *numbers("{}", (1, 140))],
    "PLZ": numbers("{:05}", (1067, 99998)),
    "Ort": values("""Berlin | München | Frankfurt am Main | Köln | Bad Homburg | Halle (Saale)
        Leipzig | Garmisch-Partenkirchen | Münster | Freiburg im Breisgau | Kiel | Göttingen
        Bad Tölz | Erfurt | Offenbach am Main | Lübeck"""),
}
JAPANESE = {
    "郵便番号": numbers("{}-{:04}", (100, 999), (0, 9999)),
    "都道府県": values("""東京都 | 大阪府 | 北海道 | 神奈川県 | 愛知県 | 福岡県 | 京都府 | 千葉県
        兵庫県 | 広島県 | 宮城県 | 長野県"""),
    "市区町村": values("""新宿区 | 横浜市 | 札幌市 | 名古屋市 | 世田谷区 | 堺市 | 船橋市 | 港区
        北九州市 | 松本市 | 仙台市 | 八王子市 | 姫路市 | 品川区 | 福山市"""),
    "町名": values("""本町 | 桜木町 | 緑が丘 | 中央 | 栄町 | 西新井 | 若葉台 | 旭町 | 大手町 | 青葉
        東山 | 南町 | 松が丘 | 高砂 | 宮前町"""),
    "番地": numbers("{}-{}-{}", (1, 9), (1, 30), (1, 20)),
    "氏名": values("""山田太郎 | 佐藤花子 | 鈴木一郎 | 高橋美咲 | 田中健 | 伊藤さくら | 渡辺翔太
        中村優子 | 小林誠 | 加藤愛 | 吉田大輔 | 山本恵子 | 松田健太 | 井上陽子"""),
}
CHINESE = {
    "姓名": values("""王小明 | 李华 | 张伟 | 刘芳 | 陈静 | 杨建国 | 赵丽 | 黄志强 | 周敏 | 吴海燕
        王磊 | 李秀英 | 孙浩 | 张晓东"""),
    "电话": numbers("1{}{}", (30, 89), (10**7, 10**8 - 1)),
    "省": values("广东省 | 浙江省 | 江苏省 | 四川省 | 山东省 | 湖北省 | 福建省 | 湖南省 | 河南省"),
    "市": values("深圳市 | 杭州市 | 南京市 | 成都市 | 青岛市 | 武汉市 | 厦门市 | 长沙市 | 苏州市"),
    "区": values("南山区 | 西湖区 | 鼓楼区 | 武侯区 | 市南区 | 洪山区 | 思明区 | 岳麓区 | 江北区"),
    "街道": values("人民路 | 中山路 | 解放大道 | 科技路 | 建设街 | 文化路 | 长江大道 | 和平街"),
    "门牌": numbers("{}号", (1, 999)),
}

# Each list's values, the ways its lines are written, and the least share of right values.
LISTS = {
    "wines": (WINES, ["{vintage} {producer} {grape}, {region} {price}"], 0.9),
    "wine menu": (WINES, ["{grape}, {producer} ({region}) {vintage} ..... {price}"], 0.9),
    "jobs": (
        JOBS,
        ["{name} - {title} at {employer}, {city}", "{name} - {title} at {employer}"],
        0.9,
    ),
    "badges": (JOBS, ["{name}, {title}, {employer} ({city})"], 0.9),
    "german": (GERMAN, ["{Name}, {Straße} {Hausnummer}, {PLZ} {Ort}"], 0.9),
    "german plain": (
        GERMAN,
        ["{Name} {Straße} {Hausnummer} D-{PLZ} {Ort}", "{Straße} {Hausnummer} {PLZ} {Ort}"],
        0.9,
    ),
    "japanese": (JAPANESE, ["〒{郵便番号} {都道府県}{市区町村}{町名}{番地} {氏名}"], 0.9),
    "japanese polite": (
        JAPANESE,
        ["{氏名}様　〒{郵便番号}　{都道府県}{市区町村}{町名}{番地}"],
        0.8,
    ),
    "chinese": (CHINESE, ["{姓名}，{电话}，{省}{市}{区}{街道}{门牌}"], 0.9),
    "chinese plain": (CHINESE, ["{省}{市}{区}{街道}{门牌}{姓名}{电话}"], 0.9),
}


def make(name, size=100):
    """A KB that has the first two thirds of each field's values, lines, and their fields."""
    pools, layouts, _ = LISTS[name]
    draw = random.Random(0)
    kb = [
        {field: pool[row % (len(pool) * 2 // 3)] for field, pool in pools.items()}
        for row in range(30)
    ]
    lines, truths = [], []
    for layout in draw.choices(layouts, k=size):
        truth = {field: draw.choice(pools[field]) for field in re.findall(r"{(\w+)}", layout)}
        lines.append(layout.format(**truth))
        truths.append(truth)
    return kb, lines, truths


@pytest.mark.parametrize("name", LISTS)
def test_most_values_come_out_exactly(name):
    kb, lines, truths = make(name)
    right = [
        record["fields"].get(field) == value
        for record, truth in zip(spacy_ppm.extract(lines, kb), truths, strict=True)
        for field, value in truth.items()
    ]
    assert sum(right) / len(right) >= LISTS[name][2]


def test_full_width_digits_with_the_long_vowel_mark_for_a_dash():
    kb, lines, truths = make("japanese")
    typed = str.maketrans("0123456789-", "０１２３４５６７８９ー")
    records = spacy_ppm.extract([line.translate(typed) for line in lines], kb)
    right = [
        record["fields"].get("番地") == truth["番地"].translate(typed)
        for record, truth in zip(records, truths, strict=True)
    ]
    assert sum(right) / len(right) >= 0.9
