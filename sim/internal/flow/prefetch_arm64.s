#include "textflag.h"

TEXT ·prefetchItems(SB), NOSPLIT, $0-40
	MOVD array+0(FP), R0
	MOVD items+8(FP), R1
	MOVD count+16(FP), R2
	MOVD offset+24(FP), R3
	MOVD size+32(FP), R4
	MADD R4, R0, R3, R0

item:
	MOVWU.P 4(R1), R5
	MADD    R4, R0, R5, R5
	PRFM    (R5), PLDL1KEEP
	SUBS    $1, R2
	BNE     item
	RET
