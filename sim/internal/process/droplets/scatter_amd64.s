#include "go_asm.h"
#include "textflag.h"

// Packing keeps to each half of a register. This puts its groups of four bytes back in order.
DATA order<>+0(SB)/8, $0x0703060205010400
GLOBL order<>(SB), RODATA|NOPTR, $8

TEXT ·findVector(SB), NOSPLIT, $0-24
	MOVQ      s+0(FP), DI
	MOVQ      values+8(FP), SI
	MOVQ      size+16(FP), CX
	VPMOVZXBD order<>(SB), Y3
	VPXOR     Y2, Y2, Y2

loop:
	// Packing saturates, so a value that is not 0 stays so.
	VMOVDQU   (SI), Y0
	VMOVDQU   64(SI), Y1
	VPACKSSDW 32(SI), Y0, Y0
	VPACKSSDW 96(SI), Y1, Y1
	VPACKSSWB Y1, Y0, Y0
	VPERMD    Y0, Y3, Y0
	VPCMPEQB  Y2, Y0, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	MOVL      AX, (DI)
	ADDQ      $128, SI
	ADDQ      $4, DI
	SUBQ      $32, CX
	JGT       loop
	VZEROUPPER
	RET

// NEXT takes the lowest bit from the set in CX. It leaves that stamp's corner in AX, and its factor in Y0.
#define NEXT \
	TZCNTQ       CX, AX; \
	VPBROADCASTD (R9)(AX*4), Y0; \
	MOVL         (R8)(AX*4), AX; \
	LEAQ         (DI)(AX*4), AX

#define AGAIN(label) \
	LEAQ -1(CX), AX; \
	ANDQ AX, CX; \
	JNE  label; \
	VZEROUPPER; \
	RET

#define PRESS(weights, heights) \
	VPMULLD weights, Y0, Y1; \
	VPADDD  heights, Y1, Y1; \
	VMOVDQU Y1, heights

TEXT ·pressVector(SB), NOSPLIT, $0-64
	MOVQ s+0(FP), BX
	MOVQ heights_base+8(FP), DI
	MOVQ offset+32(FP), AX
	LEAQ (DI)(AX*4), DI
	MOVQ cells+40(FP), R8
	MOVQ factors+48(FP), R9
	MOVQ set+56(FP), CX
	MOVQ stamp_weights(BX), SI
	MOVQ stamp_weightStride(BX), R10
	MOVQ stamp_stride(BX), DX
	MOVQ stamp_rows(BX), R11
	SHLQ $2, R10
	SHLQ $2, DX
	CMPQ stamp_columns(BX), $const_narrowStamp
	JGT  wide
	CMPQ R11, $5
	JNE  narrow

	// The default disc has five rows, whose weights stay in registers.
	LEAQ    (R10)(R10*2), AX
	VMOVDQU (SI), Y2
	VMOVDQU (SI)(R10*1), Y3
	VMOVDQU (SI)(R10*2), Y4
	VMOVDQU (SI)(AX*1), Y5
	VMOVDQU (SI)(R10*4), Y6
	LEAQ    (DX)(DX*2), BX

five:
	NEXT
	PRESS(Y2, (AX))
	PRESS(Y3, (AX)(DX*1))
	PRESS(Y4, (AX)(DX*2))
	PRESS(Y5, (AX)(BX*1))
	PRESS(Y6, (AX)(DX*4))
	AGAIN(five)

narrow:
	NEXT
	MOVQ SI, BX
	MOVQ R11, R12

narrowRow:
	PRESS((BX), (AX))
	ADDQ R10, BX
	ADDQ DX, AX
	DECQ R12
	JNE  narrowRow
	AGAIN(narrow)

wide:
	NEXT
	MOVQ SI, BX
	MOVQ R11, R12

wideRow:
	PRESS((BX), (AX))
	PRESS(32(BX), 32(AX))
	ADDQ R10, BX
	ADDQ DX, AX
	DECQ R12
	JNE  wideRow
	AGAIN(wide)

#define LAY(part, height) \
	MOVL part(SI)(BX*4), R10; \
	ADDL R10, height

TEXT ·layVector(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), SI
	MOVQ heights+8(FP), DI
	MOVQ stride+16(FP), DX
	LEAQ (DI)(DX*4), DX
	LEAQ batchChanges_laying(SI), R8
	MOVQ $(const_batchDrops/64), R9

word:
	MOVQ  (R8), CX
	TESTQ CX, CX
	JEQ   nextWord

drop:
	TZCNTQ CX, BX
	MOVL   batchChanges_corner(SI)(BX*4), AX
	LAY(batchChanges_northWest, (DI)(AX*4))
	LAY(batchChanges_northEast, 4(DI)(AX*4))
	LAY(batchChanges_southWest, (DX)(AX*4))
	LAY(batchChanges_southEast, 4(DX)(AX*4))
	LEAQ   -1(CX), AX
	ANDQ   AX, CX
	JNE    drop

nextWord:
	ADDQ $8, R8
	ADDQ $(64*4), SI
	DECQ R9
	JNE  word
	RET

#define WET(offset) \
	MOVL offset(SI)(CX*4), AX; \
	ADDL DX, (DI)(AX*4)

TEXT ·wetVector(SB), NOSPLIT, $0-28
	MOVQ runoffs+0(FP), DI
	MOVQ cells+8(FP), SI
	MOVQ count+16(FP), CX
	MOVL water+24(FP), DX

one:
	TESTQ $3, CX
	JEQ   four
	WET(-4)
	DECQ  CX
	JNE   one
	RET

four:
	WET(-4)
	WET(-8)
	WET(-12)
	WET(-16)
	SUBQ $4, CX
	JNE  four
	RET
