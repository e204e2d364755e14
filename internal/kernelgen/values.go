package kernelgen

import (
	"fmt"
	goconstant "go/constant"
	"go/types"
	"math"
)

// mostParts is the most numbers of an array that can be copied at once.
const mostParts = 256

// sizes are those of amd64 and of arm64, which agree.
var sizes = types.SizesFor("gc", "amd64")

// value is what an expression gives: a *step, a product, a pointer, a slice, a refusal, or a []value for a struct, an
// array or several results.
type value any

// product has not been rounded by a conversion, so Go may fuse it with a sum.
type product struct{ *step }

type pointer struct{ to place }

type slice struct {
	array  *array
	first  *step // in units
	length *step // in elements
}

// refusal stands for what a kernel cannot have. It is an error only if it is used.
type refusal string

func unusable(t types.Type) refusal { return refusal(fmt.Sprintf("a kernel cannot use a %s here", t)) }

// number tells how the 32 bits of a step stand for a type of Go.
type number uint8

const (
	noNumber number = iota
	floatNumber
	signedNumber
	unsignedNumber
	byteNumber
	boolNumber
	sumNumber // a kernel.Sum, which can only be returned
)

func numberOf(t types.Type) number {
	if t.String() == kernelPackage+".Sum" {
		return sumNumber
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		switch basic.Kind() {
		case types.Float32:
			return floatNumber
		case types.Int, types.Int32, types.UntypedInt, types.UntypedRune:
			return signedNumber
		case types.Uint32:
			return unsignedNumber
		case types.Uint8:
			return byteNumber
		case types.Bool, types.UntypedBool:
			return boolNumber
		}
	}
	return noNumber
}

// part is a field of a struct, or an element of an array.
type part struct {
	name   any
	typ    types.Type
	offset int64
}

func partOf(t types.Type, i int) part {
	if a, ok := t.Underlying().(*types.Array); ok {
		return part{i, a.Elem(), int64(i) * sizes.Sizeof(a.Elem())}
	}
	var fields []*types.Var
	for f := range t.Underlying().(*types.Struct).Fields() {
		fields = append(fields, f)
	}
	return part{fields[i].Name(), fields[i].Type(), sizes.Offsetsof(fields)[i]}
}

// assemble returns the value of a struct or an array from those of its parts, or nil for another type.
func assemble(t types.Type, valueOf func(i int, p part) value) value {
	var count int
	switch t := t.Underlying().(type) {
	case *types.Struct:
		count = t.NumFields()
	case *types.Array:
		count = int(t.Len())
	default:
		return nil
	}
	if count > mostParts {
		return refusal(fmt.Sprintf("a %s is too large to copy", t))
	}
	parts := make([]value, count)
	for i := range parts {
		parts[i] = valueOf(i, partOf(t, i))
	}
	return parts
}

func (t *translator) zero(typ types.Type) value {
	if whole := assemble(typ, func(_ int, p part) value { return t.zero(p.typ) }); whole != nil {
		return whole
	} else if numberOf(typ) == boolNumber {
		return t.truth(false)
	}
	return t.literal(goconstant.MakeInt64(0), typ)
}

func (t *translator) literal(c goconstant.Value, typ types.Type) value {
	switch numberOf(typ) {
	case noNumber:
		return unusable(typ)
	case boolNumber:
		return t.truth(goconstant.BoolVal(c))
	case floatNumber:
		f, _ := goconstant.Float32Val(c)
		return t.float(f)
	}
	n, exact := goconstant.Int64Val(goconstant.ToInt(c))
	if !exact || n < math.MinInt32 || n > math.MaxInt32 && numberOf(typ) != unsignedNumber {
		return refusal(fmt.Sprintf("%s does not fit in 32 bits", c))
	}
	return t.whole(int(n))
}

// as fails unless a value is of that form.
func as[T value](t *translator, v value) T {
	if p, ok := v.(product); ok {
		v = p.step
	}
	wanted, ok := v.(T)
	if why, isRefusal := v.(refusal); isRefusal {
		t.refuse("%s", why)
	} else if !ok {
		t.refuse("a kernel cannot use this value here")
	}
	return wanted
}

// merge returns one value where a mask is set, and another where it is not.
func (t *translator) merge(mask *step, yes, no value) value {
	if why, ok := no.(refusal); ok {
		return why
	}
	switch first := yes.(type) {
	case *step, product:
		return t.choose(mask, as[*step](t, yes), as[*step](t, no))
	case []value:
		parts := make([]value, len(first))
		for i, second := range no.([]value) {
			parts[i] = t.merge(mask, first[i], second)
		}
		return parts
	case slice:
		if second := no.(slice); first.array == second.array {
			return slice{
				first.array, t.choose(mask, first.first, second.first), t.choose(mask, first.length, second.length),
			}
		}
	case nil, refusal:
		return yes
	}
	return refusal("a condition cannot choose between arrays or pointers; choose between their numbers")
}
