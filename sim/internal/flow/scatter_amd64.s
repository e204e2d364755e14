// These loops add to cells that depend on the data, in an order that matters, so they cannot be kernels.

#include "textflag.h"
#include "go_asm.h"

// ENQUEUE borrows a step's bit from what the receiver waits for. The borrow out of that keeps it in the queue.
#define ENQUEUE(row, east) \
	LEAQ east(row), R12; \
	MOVL R12, (DI)(AX*4); \
	SHRL $1, R11; \
	SBBB $0, (BX)(R12*1); \
	ADCQ $0, AX

TEXT ·enqueueAll(SB), NOSPLIT, $0-56
	MOVQ next+0(FP), DI
	MOVQ cells+8(FP), SI
	MOVQ count+16(FP), CX
	MOVQ ways+24(FP), DX
	MOVQ waiting+32(FP), BX
	MOVQ stride+40(FP), R13
	XORL AX, AX

cell:
	MOVL    (SI), R9
	MOVQ    R9, R8
	SUBQ    R13, R8
	LEAQ    (R9)(R13*1), R10
	MOVBLZX (DX)(R9*1), R11
	MOVB    $const_placed, (BX)(R9*1)
	ENQUEUE(R8, -1)
	ENQUEUE(R8, 0)
	ENQUEUE(R8, 1)
	ENQUEUE(R9, -1)
	ENQUEUE(R10, -1)
	ENQUEUE(R10, 0)
	ENQUEUE(R10, 1)
	ENQUEUE(R9, 1)
	ADDQ    $4, SI
	DECQ    CX
	JNZ     cell
	MOVQ    AX, added+48(FP)
	RET

#define ROW (4*const_BatchSize)

// PASS adds the kth share of the amounts in X0 to a neighbour's.
#define PASS(k, row, east) \
	VBROADCASTSS (k*ROW)(DX), X1; \
	VMULPS       X0, X1, X1; \
	VADDPS       (16*east)(row)(AX*1), X1, X1; \
	VMOVUPS      X1, (16*east)(row)(AX*1)

TEXT ·passAllAmounts(SB), NOSPLIT, $0-24
	MOVQ to+0(FP), R9
	MOVQ b+8(FP), DX
	MOVQ passed+16(FP), BX
	MOVQ Batch_Cells(DX), SI
	MOVQ Batch_inner(DX), CX
	MOVQ Batch_stride(DX), R10
	ADDQ $Batch_shares, DX
	SHLQ $4, R10
	MOVQ R9, R8
	SUBQ R10, R8
	ADDQ R9, R10

cell:
	MOVL      (SI), AX
	SHLQ      $4, AX
	VMOVSS    (BX), X0
	VINSERTPS $0x10, ROW(BX), X0, X0
	VINSERTPS $0x20, (2*ROW)(BX), X0, X0
	PASS(0, R8, -1)
	PASS(1, R8, 0)
	PASS(2, R8, 1)
	PASS(3, R9, -1)
	PASS(4, R10, -1)
	PASS(5, R10, 0)
	PASS(6, R10, 1)
	PASS(7, R9, 1)
	ADDQ      $4, SI
	ADDQ      $4, DX
	ADDQ      $4, BX
	DECQ      CX
	JNZ       cell
	RET

// CARRY adds a neighbour's share of the load in R11 to its own, and takes that from what is left in R12.
// The words of the kth share are in the slice k/2 of the batch's kept.
#define CARRY(k, row, east) \
	MOVQ    (Batch_kept+24*(k/2))(DX), R13; \
	MOVWQZX (2*(k%2))(R13)(DI*4), R13; \
	IMULQ   R11, R13; \
	SHRQ    $const_shareBits, R13; \
	ADDQ    R13, (8*east)(row)(AX*8); \
	SUBQ    R13, R12

TEXT ·passAllLoads(SB), NOSPLIT, $0-32
	MOVQ to+0(FP), R9
	MOVQ b+8(FP), DX
	MOVQ loads+16(FP), BX
	MOVQ Batch_Cells(DX), SI
	MOVQ Batch_inner(DX), CX
	MOVQ Batch_place(DX), DI
	MOVQ Batch_stride(DX), R10
	SHLQ $3, R10
	MOVQ R9, R8
	SUBQ R10, R8
	ADDQ R9, R10

cell:
	MOVL    (SI), AX
	MOVQ    (BX), R11
	MOVQ    R11, R12
	CARRY(0, R8, -1)
	CARRY(1, R8, 0)
	CARRY(2, R8, 1)
	CARRY(3, R9, -1)
	CARRY(4, R10, -1)
	CARRY(5, R10, 0)
	CARRY(6, R10, 1)
	CARRY(7, R9, 1)
	MOVQ    Batch_ways(DX), R13
	MOVBLZX (R13)(AX*1), R13
	ORL     $0x80, R13 // a cell with no way has nothing left
	TZCNTL  R13, R13
	MOVQ    offsets+24(FP), R11
	ADDL    (R11)(R13*4), AX
	ADDQ    R12, (R9)(AX*8)
	ADDQ    $4, SI
	ADDQ    $8, BX
	INCQ    DI
	DECQ    CX
	JNZ     cell
	RET
