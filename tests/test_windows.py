from spacy_ppm.core.windows import WINDOW_CHARS, cut_windows, sample


def numbered(count):
    return map(str, range(count))


def numbers(lines):
    return list(map(int, lines))


def test_only_a_short_last_window_borrows():
    windows = [(numbers(w.borrowed), numbers(w.lines)) for w in cut_windows(numbered(7), 3)]
    assert windows == [([], [0, 1, 2]), ([], [3, 4, 5]), ([4, 5], [6])]


def test_long_texts_fill_a_window_sooner():
    lines = ["x" * (WINDOW_CHARS // 2)] * 5
    assert [(len(w.borrowed), len(w.lines)) for w in cut_windows(lines)] == [(0, 2), (0, 2), (1, 1)]


def test_a_sample_is_bounded_ordered_and_even():
    assert numbers(sample(numbered(100), 100)) == list(range(100))
    drawn = numbers(sample(numbered(50_000), 1000))
    assert 900 <= len(drawn) <= 1000
    assert drawn == sorted(drawn)
    assert 0.45 < sum(number < 25_000 for number in drawn) / len(drawn) < 0.55
