from types import SimpleNamespace
X = SimpleNamespace(
    count_power=0.5, pool_power=0.3, edge_prior=0.4, spelling_prior=500.0, spelling_mix=0.1, novelty_floor=0.15, status_extra=2.0, rest_known=0.2,
    status_prior=50.0, kind_kb=30.0, case_kb=1.2, sep_kb=10.0, bsep_prior=5.0, backoff=2.0, floor=0.02, case_floor=0.5, sep_floor=0.2, sibling=0.3,
    bsep_mix=0.2, step_mix=0.2, case_mix=0.1, length_kb=20.0, rest_stop=0.4, trans_prior=5.0, trans_lines=0.01, fill_max=0.97, fill_list=0.5,
    reuse0=0.03, reuse_prior=20.0, reuse_repeats=0.3, reuse_max_repeats=10.0, anchor=0.9, lword_prior=2.0, lword_cap=20.0, lword_from=2, colloc=3, colloc_share=0.3,
    sample=1000, words=20000, restyle=0.5, wrap=0.9, whole=0.5, cue=0.15, final_heat=1.0,
    force=0.9, force2=5.0, cycle=2.5, edge_weight=3.0, fill_split=1.0, fill_split0=1.0, record=1.0, tight=6.0, split_rounds=2, debug=0,
    ex_weight=0.02, ex_word=0.5, ex_steps=12, ex_rate=0.2, ex_bias=1.0, ex_heat=1.0, junk=-5.5, junk_support=0.1, support=1.0, cal_a=1.0, cal_b=0.0,
)
