from spacy_ppm.jit import jit


def test_a_function_with_nowhere_to_be_cached_still_compiles():
    """numba finds no folder for a function without a file, as for one on a read-only system."""
    names = {}
    exec("def double(x): return 2 * x", names)
    double = jit(names["double"])
    assert double(21) == 42
    assert double.signatures
