<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE corpus SYSTEM "all-words.dtd">
<corpus lang="en">
<text id="d0">
They said 0 they
<head id="t1" sats="t2">closed</head>
the café
<sat id="t2">down</sat>
*T*-1 . ''
The
<head id="t3">bank</head>
<head id="t4">agreed</head>
.
</text>
<answer head="t1" senseid="close_down%2:41:00::"/>
<answer head="t3" senseid="bank%1:14:00::"/>
<answer head="t4" senseid="U"/>
</corpus>
