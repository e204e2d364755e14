// The loops of scatter.go. R1 goes through the first quarter of the cells, and R2 counts it down.

#include "textflag.h"

// BEGIN leaves the bytes of one, two and three quarters in R3 to R5.
#define BEGIN \
	MOVD cells+8(FP), R1; \
	MOVD quarter+16(FP), R2; \
	LSL  $2, R2, R3; \
	ADD  R3, R3, R4; \
	ADD  R3, R4, R5

// LOAD loads a word from each quarter of a list.
#define LOAD(list, a, b, c, d) \
	MOVWU   (list)(R3), b; \
	MOVWU   (list)(R4), c; \
	MOVWU   (list)(R5), d; \
	MOVWU.P 4(list), a

// JOIN adds 1 to a crowd, unless that would carry it beyond a byte.
#define JOIN(cell) \
	MOVBU (R0)(cell), R7; \
	ADD   $1, R7; \
	SUB   R7>>8, R7; \
	MOVB  R7, (R0)(cell)

#define ERODE(cell, taken) \
	MOVWU (R0)(cell<<2), R7; \
	SUBW  taken, R7; \
	MOVW  R7, (R0)(cell<<2); \
	MOVB  ZR, (R16)(cell)

TEXT ·countQuarters(SB), NOSPLIT, $0-24
	MOVD crowds+0(FP), R0
	BEGIN

loop:
	LOAD(R1, R8, R9, R10, R11)
	JOIN(R8)
	JOIN(R9)
	JOIN(R10)
	JOIN(R11)
	SUB  $1, R2
	CBNZ R2, loop
	RET

TEXT ·erodeQuarters(SB), NOSPLIT, $0-40
	MOVD heights+0(FP), R0
	MOVD taken+24(FP), R6
	MOVD crowds+32(FP), R16
	BEGIN

loop:
	LOAD(R1, R8, R9, R10, R11)
	LOAD(R6, R12, R13, R14, R15)
	ERODE(R8, R12)
	ERODE(R9, R13)
	ERODE(R10, R14)
	ERODE(R11, R15)
	SUB  $1, R2
	CBNZ R2, loop
	RET
