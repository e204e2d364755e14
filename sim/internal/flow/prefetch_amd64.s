#include "textflag.h"

TEXT ·prefetchItems(SB), NOSPLIT, $0-40
	MOVQ  array+0(FP), DI
	MOVQ  items+8(FP), SI
	MOVQ  count+16(FP), CX
	MOVQ  offset+24(FP), DX
	MOVQ  size+32(FP), BX
	IMULQ BX, DX
	ADDQ  DX, DI

item:
	MOVL       (SI), AX
	IMULQ      BX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        item
	RET
