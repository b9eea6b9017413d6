<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en">
<text id="d0">
<sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf>
<wf lemma="café" pos="NOUN">café</wf>
<instance id="d0.s0.t0" lemma="Close down" pos="VERB">closed down</instance>
</sentence>
<sentence id="d0.s1">
<instance id="d0.s1.t0" lemma="bank" pos="NOUN">Banks</instance>
<instance id="d0.s1.t1" lemma="lend" pos="VERB">lend</instance>
</sentence>
</text>
</corpus>
