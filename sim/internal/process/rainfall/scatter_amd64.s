// The loops of scatter.go. SI goes through the first quarter of the cells, and CX counts it down.

#include "textflag.h"

// BEGIN leaves the bytes of one quarter in DX, and of three in BX.
#define BEGIN \
	MOVQ cells+8(FP), SI; \
	MOVQ quarter+16(FP), CX; \
	LEAQ (CX*4), DX; \
	LEAQ (DX)(DX*2), BX

// LOAD loads a word from each quarter of a list.
#define LOAD(list, a, b, c, d) \
	MOVL (list), a; \
	MOVL (list)(DX*1), b; \
	MOVL (list)(DX*2), c; \
	MOVL (list)(BX*1), d; \
	ADDQ $4, list

// JOIN adds 1 to a crowd, and UNDO takes that back if it was jammed, and so has wrapped around.
#define JOIN(cell, jammed, joined) \
	INCB (DI)(cell*1); \
	JEQ  jammed; \
joined:

#define UNDO(cell, jammed, joined) \
jammed: \
	DECB (DI)(cell*1); \
	JMP  joined

#define ERODE(cell, taken) \
	MOVL taken, R13; \
	SUBL R13, (DI)(cell*4); \
	MOVB $0, (R12)(cell*1)

TEXT ·countQuarters(SB), NOSPLIT, $0-24
	MOVQ crowds+0(FP), DI
	BEGIN

loop:
	LOAD(SI, R8, R9, R10, R11)
	JOIN(R8, jammed0, joined0)
	JOIN(R9, jammed1, joined1)
	JOIN(R10, jammed2, joined2)
	JOIN(R11, jammed3, joined3)
	DECQ CX
	JNE  loop
	RET
	UNDO(R8, jammed0, joined0)
	UNDO(R9, jammed1, joined1)
	UNDO(R10, jammed2, joined2)
	UNDO(R11, jammed3, joined3)

TEXT ·erodeQuarters(SB), NOSPLIT, $0-40
	MOVQ heights+0(FP), DI
	MOVQ taken+24(FP), AX
	MOVQ crowds+32(FP), R12
	BEGIN

loop:
	LOAD(SI, R8, R9, R10, R11)
	ERODE(R8, (AX))
	ERODE(R9, (AX)(DX*1))
	ERODE(R10, (AX)(DX*2))
	ERODE(R11, (AX)(BX*1))
	ADDQ $4, AX
	DECQ CX
	JNE  loop
	RET
