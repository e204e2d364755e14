package kernelgen

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"
)

func (t *translator) typeOf(e ast.Expr) types.Type { return t.call.info.TypeOf(e) }

func (t *translator) number(e ast.Expr) *step { return as[*step](t, t.evaluate(e)) }

func (t *translator) evaluate(expression ast.Expr) value {
	t.call.at = expression.Pos()
	if known := t.call.info.Types[expression]; known.Value != nil {
		return t.literal(known.Value, known.Type)
	} else if known.IsNil() {
		t.refuse("a kernel cannot use nil; ask for a slice's length")
	}
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return t.evaluate(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return t.read(t.locate(e))
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return pointer{t.locate(e.X)}
		}
		return t.unary(e.Op, t.typeOf(e.X), t.evaluate(e.X))
	case *ast.BinaryExpr:
		return t.combine(e)
	case *ast.SliceExpr:
		s, elements := t.sliceOf(t.followed(t.locate(e.X)))
		low := t.whole(0)
		if e.Low != nil {
			low = t.number(e.Low)
		}
		if e.High != nil {
			s.length = t.number(e.High)
		}
		return slice{s.array, t.advanced(s, elements, low), t.apply(subtract, s.length, low)}
	case *ast.CompositeLit:
		return t.compose(e)
	case *ast.CallExpr:
		return t.invoke(e)
	}
	t.refuse("a kernel cannot have this kind of expression")
	return nil
}

func (t *translator) combine(e *ast.BinaryExpr) value {
	left := t.evaluate(e.X)
	right := func() value { return t.evaluate(e.Y) }
	switch e.Op {
	case token.LAND:
		return t.branch(as[*step](t, left), right, func() value { return t.truth(false) })
	case token.LOR:
		return t.branch(as[*step](t, left), func() value { return t.truth(true) }, right)
	}
	operand := right()
	t.call.at = max(e.OpPos, e.Pos())
	return t.binary(e.Op, t.typeOf(e.X), left, operand)
}

func (t *translator) compose(e *ast.CompositeLit) value {
	typ := t.typeOf(e)
	parts := as[[]value](t, t.zero(typ))
	next := 0
	for _, item := range e.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			item = pair.Value
			if key := t.call.info.Types[pair.Key].Value; key != nil {
				index, _ := goconstant.Int64Val(goconstant.ToInt(key))
				next = int(index)
			} else {
				for next = 0; partOf(typ, next).name != pair.Key.(*ast.Ident).Name; {
					next++
				}
			}
		}
		parts[next] = t.evaluate(item)
		next++
	}
	return parts
}

// locate returns where an expression's value is kept. One that is kept nowhere gets a variable.
func (t *translator) locate(expression ast.Expr) place {
	t.call.at = expression.Pos()
	if t.call.info.Types[expression].Value == nil {
		switch e := ast.Unparen(expression).(type) {
		case *ast.Ident:
			return t.named(e)
		case *ast.StarExpr:
			return as[pointer](t, t.evaluate(e.X)).to
		case *ast.IndexExpr:
			return t.index(t.followed(t.locate(e.X)), t.number(e.Index))
		case *ast.SelectorExpr:
			selection := t.call.info.Selections[e]
			if selection == nil {
				return t.named(e.Sel)
			} else if selection.Kind() != types.FieldVal {
				t.refuse("a kernel can only call a method")
			}
			return t.selected(t.locate(e.X), selection.Index())
		}
	}
	return t.newVariable(t.typeOf(expression), t.evaluate(expression), false)
}

func (t *translator) selected(p place, fields []int) place {
	for _, i := range fields {
		p = t.part(t.followed(p), i)
	}
	return p
}

func (t *translator) named(name *ast.Ident) place {
	object := t.call.info.ObjectOf(name)
	if local := t.call.variables[object]; local != nil {
		return local
	}
	table, ok := t.module.tables[object]
	if !ok {
		t.refuse("%s is neither a local variable nor a table that is set to a literal", name.Name)
	} else if _, isSlice := object.Type().Underlying().(*types.Slice); isSlice {
		t.refuse("the table %s is a slice; make it an array, with [...]", name.Name)
	} else if at, isChanged := t.module.changes[object]; isChanged {
		t.refuse("the table %s is changed at %s; put it in the kernel's struct", name.Name, t.module.position(at))
	}
	t.call = &call{caller: t.call, info: table.info}
	contents := t.evaluate(table.node)
	t.call = t.call.caller
	return t.newVariable(object.Type(), contents, true)
}

func (t *translator) lengthOf(p place) *step {
	if a, ok := p.holds().Underlying().(*types.Array); ok {
		return t.whole(int(a.Len()))
	}
	return as[slice](t, t.read(p)).length
}
