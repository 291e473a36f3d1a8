[CDF]
Version=GC3.0

[Chip]
Name=Tiny
Rows=2
Cols=2
NumberOfUnits=1

[Unit1]
Name=NONE

[Unit1_Block1]
Name=1_at
Cell1=0	1	N	c	q	0	13	A	T	A	0	2
Cell2=1	1	N	c	q	0	13	A	A	A	0	3
