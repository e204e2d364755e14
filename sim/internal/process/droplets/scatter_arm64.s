#include "go_asm.h"
#include "textflag.h"

TEXT ·findVector(SB), NOSPLIT, $0-24
	MOVD s+0(FP), R0
	MOVD values+8(FP), R1
	MOVD size+16(FP), R2
	MOVD $0x8040201008040201, R3
	VDUP R3, V8.D2

loop:
	// The greatest of its bytes stands for each of 32 values. That becomes its own bit, and each eight are added up.
	VLD1.P  64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P  64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	WORD    $0x6e21a400 // umaxp v0.16b, v0.16b, v1.16b
	WORD    $0x6e23a442 // umaxp v2.16b, v2.16b, v3.16b
	WORD    $0x6e25a484 // umaxp v4.16b, v4.16b, v5.16b
	WORD    $0x6e27a4c6 // umaxp v6.16b, v6.16b, v7.16b
	WORD    $0x6e22a400 // umaxp v0.16b, v0.16b, v2.16b
	WORD    $0x6e26a484 // umaxp v4.16b, v4.16b, v6.16b
	VCMTST  V0.B16, V0.B16, V0.B16
	VCMTST  V4.B16, V4.B16, V4.B16
	VAND    V8.B16, V0.B16, V0.B16
	VAND    V8.B16, V4.B16, V4.B16
	VADDP   V4.B16, V0.B16, V0.B16
	VADDP   V0.B16, V0.B16, V0.B16
	VADDP   V0.B16, V0.B16, V0.B16
	FMOVS.P F0, 4(R0)
	SUBS    $32, R2
	BGT     loop
	RET

// NEXT takes the lowest bit from the set in R3. It leaves that stamp's corner in R8, and its factor in V0.
#define NEXT \
	RBIT  R3, R8; \
	CLZ   R8, R8; \
	FMOVS (R2)(R8<<2), F0; \
	MOVWU (R1)(R8<<2), R8; \
	ADD   R8<<2, R0, R8

#define AGAIN(label) \
	SUB  $1, R3, R8; \
	ANDS R8, R3; \
	BNE  label; \
	RET

// mla vHEIGHTS.4s, vWEIGHTS.4s, v0.s[0]
#define MULTIPLY_ADD(heights, weights) WORD $(0x6f800000 | weights<<5 | heights)

#define PRESS_NARROW(west, east) \
	VLD1   (R8), [V2.S4, V3.S4]; \
	MULTIPLY_ADD(2, west); \
	MULTIPLY_ADD(3, east); \
	VST1.P [V2.S4, V3.S4], (R8)(R6)

TEXT ·pressVector(SB), NOSPLIT, $0-64
	MOVD s+0(FP), R9
	MOVD heights_base+8(FP), R0
	MOVD offset+32(FP), R8
	ADD  R8<<2, R0
	MOVD cells+40(FP), R1
	MOVD factors+48(FP), R2
	MOVD set+56(FP), R3
	MOVD stamp_weights(R9), R4
	MOVD stamp_weightStride(R9), R5
	MOVD stamp_stride(R9), R6
	MOVD stamp_rows(R9), R7
	MOVD stamp_columns(R9), R8
	LSL  $2, R5
	LSL  $2, R6
	CMP  $const_narrowStamp, R8
	BGT  wide
	CMP  $5, R7
	BNE  narrow

	// The default disc has five rows, whose weights stay in registers.
	VLD1.P (R4)(R5), [V16.S4, V17.S4]
	VLD1.P (R4)(R5), [V18.S4, V19.S4]
	VLD1.P (R4)(R5), [V20.S4, V21.S4]
	VLD1.P (R4)(R5), [V22.S4, V23.S4]
	VLD1   (R4), [V24.S4, V25.S4]

five:
	NEXT
	PRESS_NARROW(16, 17)
	PRESS_NARROW(18, 19)
	PRESS_NARROW(20, 21)
	PRESS_NARROW(22, 23)
	PRESS_NARROW(24, 25)
	AGAIN(five)

narrow:
	NEXT
	MOVD R4, R9
	MOVD R7, R10

narrowRow:
	VLD1.P (R9)(R5), [V16.S4, V17.S4]
	PRESS_NARROW(16, 17)
	SUBS   $1, R10
	BNE    narrowRow
	AGAIN(narrow)

wide:
	NEXT
	MOVD R4, R9
	MOVD R7, R10

wideRow:
	VLD1.P (R9)(R5), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R8), [V2.S4, V3.S4, V4.S4, V5.S4]
	MULTIPLY_ADD(2, 16)
	MULTIPLY_ADD(3, 17)
	MULTIPLY_ADD(4, 18)
	MULTIPLY_ADD(5, 19)
	VST1.P [V2.S4, V3.S4, V4.S4, V5.S4], (R8)(R6)
	SUBS   $1, R10
	BNE    wideRow
	AGAIN(wide)

// LAY adds two parts of the drop at R7 to the pair of heights at R6.
#define LAY(west, east) \
	LDPW  (R6), (R8, R9); \
	MOVWU west(R7), R10; \
	MOVWU east(R7), R11; \
	ADDW  R10, R8; \
	ADDW  R11, R9; \
	STPW  (R8, R9), (R6)

TEXT ·layVector(SB), NOSPLIT, $0-24
	MOVD b+0(FP), R0
	MOVD heights+8(FP), R1
	MOVD stride+16(FP), R2
	ADD  $batchChanges_laying, R0, R4
	MOVD $(const_batchDrops/64), R5

word:
	MOVD.P 8(R4), R3
	CBZ    R3, nextWord

drop:
	RBIT  R3, R7
	CLZ   R7, R7
	ADD   R7<<2, R0, R7
	MOVWU batchChanges_corner(R7), R6
	ADD   R6<<2, R1, R6
	LAY(batchChanges_northWest, batchChanges_northEast)
	ADD   R2<<2, R6
	LAY(batchChanges_southWest, batchChanges_southEast)
	SUB   $1, R3, R7
	ANDS  R7, R3
	BNE   drop

nextWord:
	ADD  $(64*4), R0
	SUBS $1, R5
	BNE  word
	RET

#define WET(cell) \
	MOVWU (R0)(cell<<2), R6; \
	ADDW  R3, R6; \
	MOVW  R6, (R0)(cell<<2)

TEXT ·wetVector(SB), NOSPLIT, $0-28
	MOVD runoffs+0(FP), R0
	MOVD cells+8(FP), R1
	MOVD count+16(FP), R2
	MOVW water+24(FP), R3
	TBZ  $0, R2, two
	MOVWU.P 4(R1), R4
	WET(R4)
	SUBS $1, R2
	BEQ  done

two:
	LDPW.P 8(R1), (R4, R5)
	WET(R4)
	WET(R5)
	SUBS   $2, R2
	BNE    two

done:
	RET
