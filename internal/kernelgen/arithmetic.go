package kernelgen

import (
	"go/token"
	"go/types"
	"math"
)

var (
	floatOps = map[token.Token]*op{
		token.ADD: floatAdd, token.SUB: floatSubtract, token.MUL: floatMultiply, token.QUO: floatDivide,
		token.GTR: floatAbove, token.GEQ: floatAtLeast, token.EQL: floatEqual,
	}
	intOps = map[token.Token]*op{
		token.ADD: add, token.SUB: subtract, token.MUL: multiply, token.QUO: divide, token.AND: and, token.OR: or,
		token.XOR: xor, token.SHL: shiftLeft, token.SHR: shiftRight, token.GTR: above, token.EQL: equal,
	}
)

func (t *translator) unary(operator token.Token, typ types.Type, v value) value {
	x := as[*step](t, v)
	switch {
	case operator == token.ADD:
		return v
	case operator == token.NOT:
		return t.not(x)
	case operator == token.XOR:
		return t.binary(token.XOR, typ, x, t.whole(-1))
	case numberOf(typ) != floatNumber:
		return t.binary(operator, typ, t.whole(0), x)
	}
	x = t.apply(xor, x, t.whole(math.MinInt32))
	if _, isProduct := v.(product); isProduct {
		return product{x}
	}
	return x
}

// binary takes operands of one type, but for the count of a shift.
func (t *translator) binary(operator token.Token, typ types.Type, left, right value) value {
	switch operator {
	case token.LSS:
		return t.binary(token.GTR, typ, right, left)
	case token.LEQ:
		return t.binary(token.GEQ, typ, right, left)
	case token.NEQ:
		return t.not(t.binary(token.EQL, typ, left, right).(*step))
	}
	a, b := as[*step](t, left), as[*step](t, right)
	switch n := numberOf(typ); n {
	case floatNumber:
		_, isLeftProduct := left.(product)
		_, isRightProduct := right.(product)
		if (isLeftProduct || isRightProduct) && (operator == token.ADD || operator == token.SUB) {
			t.refuse("Go may fuse a product with this sum; put float32() around the product")
		}
		result := t.apply(floatOps[operator], a, b)
		if operator == token.MUL {
			return product{result}
		}
		return result
	case boolNumber:
		return t.not(t.apply(differing, a, b))
	case signedNumber, unsignedNumber, byteNumber:
		result := t.onInts(operator, n, a, b)
		if n == byteNumber && result.kind != maskKind {
			return t.apply(and, result, t.whole(255))
		}
		return result
	}
	t.refuse("a kernel cannot calculate with a %s", typ)
	return nil
}

func (t *translator) onInts(operator token.Token, n number, a, b *step) *step {
	switch unsigned := n == unsignedNumber; {
	case operator == token.GEQ:
		return t.not(t.onInts(token.GTR, n, b, a))
	case operator == token.AND_NOT:
		return t.apply(and, a, t.apply(xor, b, t.whole(-1)))
	case operator == token.REM:
		return t.apply(subtract, a, t.apply(multiply, t.onInts(token.QUO, n, a, b), b))
	case (operator == token.SHL || operator == token.SHR) && b.op == constant && b.number > 31:
		t.refuse("a kernel can shift by at most 31")
	case unsigned && operator == token.QUO:
		t.refuse("a kernel cannot divide a uint32; shift it, or make it an int32")
	case unsigned && operator == token.SHR:
		return t.apply(unsignedShiftRight, a, b)
	case unsigned && operator == token.GTR:
		return t.not(t.apply(equal, t.apply(unsignedLeast, a, b), a))
	}
	return t.apply(intOps[operator], a, b)
}

func (t *translator) convert(v value, from, to types.Type) value {
	if s, ok := v.(slice); ok && !types.Identical(from.Underlying(), to.Underlying()) {
		if p, ok := to.Underlying().(*types.Pointer); ok {
			return pointer{element{p.Elem(), s.array, s.first, 0}}
		}
		return t.read(element{to, s.array, s.first, 0})
	}
	source, result := numberOf(from), numberOf(to)
	if result == noNumber && types.Identical(from.Underlying(), to.Underlying()) {
		return v
	}
	x := as[*step](t, v)
	switch {
	case source == result:
		return x
	case source == floatNumber && to == types.Typ[types.Float64]:
		t.refuse("a kernel cannot use float64; use portable in place of math")
	case source == floatNumber && to.String() == kernelPackage+".Max":
		t.refuse("use kernel.MaxOfFloat for a float that is not negative, or kernel.MaxOfInt")
	case result == noNumber, source == sumNumber:
		t.refuse("a kernel cannot convert from %s to %s", from, to)
	case source == floatNumber && result == unsignedNumber, source == unsignedNumber && result == sumNumber:
		t.refuse("a kernel cannot convert from %s to %s; go by way of an int32", from, to)
	case source == unsignedNumber && result == floatNumber:
		// Both halves are exact, so their sum is rounded once.
		high := t.applyTo(toFloat, t.apply(unsignedShiftRight, x, t.whole(16)))
		low := t.applyTo(toFloat, t.apply(and, x, t.whole(0xffff)))
		return t.apply(floatAdd, t.apply(floatMultiply, high, t.float(1<<16)), low)
	case result == floatNumber:
		return t.applyTo(toFloat, x)
	case source == floatNumber:
		x = t.applyTo(toInt, x)
	}
	if result == byteNumber {
		return t.apply(and, x, t.whole(255))
	}
	return x
}
