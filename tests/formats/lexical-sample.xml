<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus lang="english">
<lexelt item="bank.n">
<instance id="bank.1">
<answer instance="bank.1" senseid="money"/>
<context>
It was noon. [p] The &bquo;<head>bank</head>&equo; by the caf&eacute; had shut.
</context>
</instance>
<instance id="bank.2">
<answer instance="bank.2" senseid="river"/>
<answer instance="bank.2" senseid="P"/>
<context>
<wf pos="JJ">Muddy</wf> <head><wf pos="NNS">banks</wf></head> <wf pos=".">.</wf> <wf pos="NN">Rain</wf>
</context>
</instance>
</lexelt>
<lexelt item="call.v">
<instance id="call.1">
<answer instance="call.1" senseid="cancel"/>
<context>Zoë <head sats="off.1">called</head> it <sat id="off.1">off</sat>.</context>
</instance>
</lexelt>
</corpus>
