<?xml version="1.0" encoding="utf-8"?>
<mdata xmlns="http://ufal.mff.cuni.cz/pdt/pml/">
<s id="m-zpravy-1-p1s1">
<m id="m-zpravy-1-p1s1w1"><form>Stát</form><lemma>stát-1_^(země)</lemma><tag>NNIS1</tag></m>
<m id="m-zpravy-1-p1s1w2"><form>žádá</form><lemma>žádat_:T</lemma><tag>VB-S</tag></m>
</s>
<s id="m-zpravy-2-p1s1">
<m id="m-zpravy-2-p1s1w1"><form>Tisíc</form><lemma>tisíc-1`1000</lemma><tag>ClXS</tag></m>
</s>
</mdata>
