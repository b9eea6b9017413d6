<contextfile concordance="brown">
<context filename="river" paras="yes">
<p pnum="1">
<s snum="1">
<wf cmd="ignore" pos="DT">The</wf>
<wf cmd="done" pos="JJ" lemma="former" wnsn="1" lexsn="5:00:00:past(a):00">former</wf>
<wf cmd="done" pos="NN" lemma="bank" wnsn="1;2" lexsn="1:17:01::;1:14:00::">banks</wf>
<punc>&amp;</punc>
<wf cmd="tag" pos="NN">cafés</wf>
<wf cmd="done" pos="VB" lemma="close_down" wnsn="1" lexsn="2:41:00::">closed_down</wf>
</s>
</p>
</context>
</contextfile>
