package kernelgen

import (
	"fmt"
	"go/types"
	"slices"
)

// place is where a value is kept: a *variable, a member or an element.
type place interface{ holds() types.Type }

// variable is kept in steps. A struct or an array is its parts.
type variable struct {
	typ      types.Type
	value    value
	parts    []*variable
	born     int  // how many were made before it
	readOnly bool // it is a table, or a copy that an index has chosen
}

// member is in the kernel's struct.
type member struct {
	typ  types.Type
	path *path
}

// element is in an array.
type element struct {
	typ   types.Type
	array *array
	index *step // of the unit that it begins in
	skip  int   // bytes of that unit
}

func (v *variable) holds() types.Type { return v.typ }
func (m member) holds() types.Type    { return m.typ }
func (e element) holds() types.Type   { return e.typ }

func (t *translator) newVariable(typ types.Type, v value, readOnly bool) *variable {
	made := &variable{typ: typ, value: v, born: t.variables, readOnly: readOnly}
	t.variables++
	if parts, ok := v.([]value); ok {
		made.parts = make([]*variable, len(parts))
		for i, part := range parts {
			made.parts[i] = t.newVariable(partOf(typ, i).typ, part, readOnly)
		}
	}
	return made
}

// part returns a field, or the element at a constant index.
func (t *translator) part(whole place, i int) place {
	p := partOf(whole.holds(), i)
	switch whole := whole.(type) {
	case member:
		return member{p.typ, whole.path.child(p.name, p.offset)}
	case element:
		bytes, unit := whole.skip+int(p.offset), whole.array.unit
		return element{p.typ, whole.array, t.apply(add, whole.index, t.whole(bytes/unit)), bytes % unit}
	}
	v := whole.(*variable)
	as[[]value](t, v.value)
	if i < 0 || i >= len(v.parts) {
		t.refuse("the index %d is out of range", i)
	}
	return v.parts[i]
}

// followed returns what a place points to, or the place itself if it holds no pointer.
func (t *translator) followed(p place) place {
	if _, ok := p.holds().Underlying().(*types.Pointer); ok {
		return as[pointer](t, t.read(p)).to
	}
	return p
}

// unitOf is the bytes that an array of such elements is counted in, or 0 if a kernel cannot use it.
func unitOf(typ types.Type) int {
	if a, ok := typ.Underlying().(*types.Array); ok {
		return unitOf(a.Elem())
	} else if size := sizes.Sizeof(typ); size == 1 {
		return 1
	} else if size > 0 && size%4 == 0 {
		return 4
	}
	return 0
}

func (t *translator) sliceAt(at *path, elements types.Type, fixed int64) value {
	unit := unitOf(elements)
	if unit == 0 {
		return refusal(fmt.Sprintf("the size of a %s is neither 1 byte nor a multiple of 4", elements))
	}
	a := t.arrayAt(array{path: at, unit: unit, scale: int(sizes.Sizeof(elements)) / unit, fixed: int(fixed)})
	return slice{a, t.whole(0), t.length(a)}
}

// sliceOf returns all of a slice or a fixed array, and the type of its elements.
func (t *translator) sliceOf(p place) (slice, types.Type) {
	switch typ := p.holds().Underlying().(type) {
	case *types.Slice:
		return as[slice](t, t.read(p)), typ.Elem()
	case *types.Array:
		if m, ok := p.(member); ok {
			return as[slice](t, t.sliceAt(m.path, typ.Elem(), typ.Len())), typ.Elem()
		} else if e, ok := p.(element); ok && unitOf(typ) == e.array.unit {
			return slice{e.array, e.index, t.whole(int(typ.Len()))}, typ.Elem()
		}
	}
	t.refuse("a kernel cannot slice or index this %s", p.holds())
	return slice{}, nil
}

// advanced returns the unit at which an element of a slice begins.
func (t *translator) advanced(s slice, elements types.Type, index *step) *step {
	return t.apply(add, s.first, t.times(index, int(sizes.Sizeof(elements))/s.array.unit))
}

func (t *translator) index(whole place, index *step) place {
	if _, isArray := whole.holds().Underlying().(*types.Array); isArray {
		if index.op == constant {
			return t.part(whole, int(int32(index.number)))
		} else if v, ok := whole.(*variable); ok {
			return t.newVariable(partOf(v.typ, 0).typ, t.pick(as[[]value](t, t.read(v)), index), true)
		}
	}
	s, elements := t.sliceOf(whole)
	return element{elements, s.array, t.advanced(s, elements, index), 0}
}

// pick returns the option at an index that is not a constant.
func (t *translator) pick(options []value, index *step) value {
	if first, ok := options[0].([]value); ok {
		parts := make([]value, len(first))
		for i := range parts {
			var column []value
			for _, option := range options {
				column = append(column, option.([]value)[i])
			}
			parts[i] = t.pick(column, index)
		}
		return parts
	}
	table := shape{op: lookUp, args: [3]*step{index}}
	varies := func(v value) bool { s, ok := v.(*step); return !ok || s.op != constant || s.kind == maskKind }
	if len(options) <= len(table.table) && !slices.ContainsFunc(options, varies) {
		for i, option := range options {
			table.table[i] = option.(*step).number
		}
		table.args[0] = t.picks(index)
		return t.derive(table)
	}
	picked := options[0]
	for i := 1; i < len(options); i++ {
		picked = t.merge(t.apply(equal, index, t.whole(i)), options[i], picked)
	}
	return picked
}

func (t *translator) read(p place) value {
	if e, ok := p.(element); ok {
		bytes, unit := int(sizes.Sizeof(e.typ)), e.array.unit
		if bytes > mostParts*unit {
			return refusal(fmt.Sprintf("a %s is too large to copy", e.typ))
		}
		return t.decode(e.typ, t.load(e.array, e.index, (e.skip+bytes+unit-1)/unit), unit, e.skip)
	}
	if v, ok := p.(*variable); ok && v.parts == nil {
		return v.value
	}
	if whole := assemble(p.holds(), func(i int, _ part) value { return t.read(t.part(p, i)) }); whole != nil {
		return whole
	}
	m := p.(member)
	switch typ := m.typ.Underlying().(type) {
	case *types.Pointer:
		return pointer{member{typ.Elem(), m.path.followed()}}
	case *types.Slice:
		return t.sliceAt(m.path, typ.Elem(), 0)
	}
	switch numberOf(m.typ) {
	case noNumber, sumNumber:
		return unusable(m.typ)
	case boolNumber:
		return t.isNonZero(t.field(m.path, 1))
	}
	return t.field(m.path, min(sizes.Sizeof(m.typ), 4))
}

// decode returns the value that begins at a byte of some units.
func (t *translator) decode(typ types.Type, units []*step, unit, first int) value {
	whole := assemble(typ, func(_ int, p part) value { return t.decode(p.typ, units, unit, first+int(p.offset)) })
	if whole != nil {
		return whole
	} else if numberOf(typ) == noNumber || sizes.Sizeof(typ) > 4 {
		return unusable(typ)
	}
	bits := units[first/unit]
	if sizes.Sizeof(typ) < int64(unit) {
		bits = t.apply(and, t.apply(unsignedShiftRight, bits, t.whole(first%unit*8)), t.whole(255))
	}
	if numberOf(typ) == boolNumber {
		return t.isNonZero(bits)
	}
	return bits
}

func (t *translator) write(p place, v value) {
	if parts, ok := v.([]value); ok {
		for i, part := range parts {
			t.write(t.part(p, i), part)
		}
		return
	}
	switch p := p.(type) {
	case *variable:
		if p.readOnly {
			t.refuse("a kernel cannot write to a table, or to a local array at an index that is no constant")
		} else if p.parts != nil {
			as[[]value](t, v)
		}
		t.assign(p, v)
	case element:
		bits := as[*step](t, v)
		if sizes.Sizeof(p.typ) != int64(p.array.unit) {
			t.refuse("a kernel cannot store a %s in this array; store whole words", p.typ)
		} else if numberOf(p.typ) == boolNumber {
			bits = t.choose(bits, t.whole(1), t.whole(0))
		}
		t.store(store, p.array, p.index, bits)
	default:
		t.refuse("a kernel cannot change its struct, as all cells share it; write to an array, or return a total")
	}
}
