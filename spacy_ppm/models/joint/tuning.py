"""The model's constants."""

from types import SimpleNamespace

T = SimpleNamespace(
    beam=12, margin=9.0, rounds=6, sample=1000,
    count_power=1.0, pool_power=0.5, word=0.6, pair=0.5, edge=0.5, edge_prior=2.0, spelling=0.3,
    spelling_prior=500.0, novelty_floor=0.2, status=0.7, status_prior=50.0,
    kind=0.8, kind_kb=30.0, case=0.6, case_kb=3.0, case_floor=0.5, sep=0.9, sep_kb=10.0, affix=0.7,
    backoff=5.0, floor=0.03, sep_floor=0.2, lastkind=0.5,
    length=0.7, length_kb=20.0, trans=1.0, trans_prior=5.0, bsep_prior=5.0,
    fill=0.6, fill_max=0.97, fill_kb=50.0, reuse=0.03, reuse_prior=20.0, position=0.3,
    rule=1.5, rule_split=1.0, rest=-3.0, rest_word=-0.3, rest_known=0.2, rest_stop=0.4,
    lword=0.5, lword_prior=2.0, lword_from=2, lword_cap=20.0, lrole=0.3, cue=0.05, temperature=1.0,
)
