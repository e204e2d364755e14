package kernelgen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// deepestCall is how deep calls may go, which ends a recursion.
const deepestCall = 50

// translator runs a kernel's Go on steps in place of numbers.
type translator struct {
	*program
	module    *module
	call      *call
	journal   *journal
	variables int
	clustered map[*step]bool
}

// call is a function that is being run.
type call struct {
	caller    *call
	depth     int
	function  *types.Func
	info      *types.Info
	variables map[types.Object]*variable
	at        token.Pos
}

// refused is the panic with which a translator gives up.
type refused struct{ error }

// refuse gives up, and names the line and those that led to it.
func (t *translator) refuse(format string, args ...any) {
	message := t.module.position(t.call.at) + ": " + fmt.Sprintf(format, args...)
	for c := t.call.caller; c != nil && c.depth > 0; c = c.caller {
		message += "\n\treached from " + t.module.position(c.at)
	}
	panic(refused{fmt.Errorf("%s", message)})
}

// translate returns the steps of a kernel for a target.
func translate(m *module, k *kernel, to target) (p *program, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case refused:
			err = problem.error
		default:
			panic(problem)
		}
	}()
	t := &translator{program: newProgram(to), module: m, call: &call{at: k.function.Pos()}, clustered: map[*step]bool{}}
	t.unchecked, t.wholeVectors = k.unchecked, k.whole
	x := t.argument(firstColumn)
	if to != shaderTarget {
		x = t.apply(add, x, t.insert(shape{op: counter}, false))
	}
	args := []value{pointer{member{k.arguments, &path{offsets: []int64{0}}}}, x, t.argument(rowNumber)}
	returned := t.inline(k.function, args)
	values, isStruct := returned.([]value)
	if !isStruct {
		values = []value{returned}
	}
	for i, r := range k.results {
		r.value = as[*step](t, values[i])
		t.program.results = append(t.program.results, r)
	}
	if to != shaderTarget {
		t.accumulate()
	}
	t.prune()
	return t.program, nil
}

func (t *translator) invoke(e *ast.CallExpr) value {
	info := t.call.info
	if info.Types[e.Fun].IsType() {
		return t.convert(t.evaluate(e.Args[0]), t.typeOf(e.Args[0]), t.typeOf(e))
	}
	callee := typeutil.Callee(info, e)
	if builtin, ok := callee.(*types.Builtin); ok {
		return t.builtin(builtin.Name(), e)
	}
	function, ok := callee.(*types.Func)
	if !ok {
		t.refuse("a kernel can only call a function or a method by its name")
	}
	var args []value
	if receiver := function.Signature().Recv(); receiver != nil {
		args = append(args, t.receiver(e, receiver.Type()))
	}
	for _, arg := range e.Args {
		if _, several := t.typeOf(arg).(*types.Tuple); several {
			args = append(args, as[[]value](t, t.evaluate(arg))...)
		} else {
			args = append(args, t.evaluate(arg))
		}
	}
	t.call.at = e.Pos()
	if result, ok := t.intrinsic(function.FullName(), args); ok {
		return result
	}
	return t.inline(function, args)
}

func (t *translator) receiver(e *ast.CallExpr, typ types.Type) value {
	method := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	way := t.call.info.Selections[method].Index()
	p := t.followed(t.selected(t.locate(method.X), way[:len(way)-1]))
	if _, ok := typ.(*types.Pointer); ok {
		return pointer{p}
	}
	return t.read(p)
}

func (t *translator) builtin(name string, e *ast.CallExpr) value {
	if name == "len" {
		return t.lengthOf(t.followed(t.locate(e.Args[0])))
	} else if name != "min" && name != "max" {
		t.refuse("a kernel cannot call %s", name)
	}
	ops := map[string]*op{"min": least, "max": greatest}
	switch numberOf(t.typeOf(e)) {
	case floatNumber:
		t.refuse("%s of floats is slow in vectors; use portable.Least or portable.Greatest", name)
	case unsignedNumber:
		ops = map[string]*op{"min": unsignedLeast, "max": unsignedGreatest}
	}
	result := t.number(e.Args[0])
	for _, arg := range e.Args[1:] {
		result = t.apply(ops[name], result, t.number(arg))
	}
	return result
}

// intrinsic takes the functions that each target has its own instruction for.
func (t *translator) intrinsic(name string, args []value) (result value, ok bool) {
	arg := func(i int) *step { return as[*step](t, args[i]) }
	switch name {
	case "math.Float32bits", "math.Float32frombits":
		return arg(0), true
	case portablePackage + ".Least":
		return t.extreme(floatLeast, arg(0), arg(1)), true
	case portablePackage + ".Greatest":
		return t.extreme(floatGreatest, arg(0), arg(1)), true
	case portablePackage + ".Sqrt":
		return t.applyTo(floatRoot, arg(0)), true
	case portablePackage + ".Floor":
		return t.applyTo(floatFloor, arg(0)), true
	case kernelPackage + ".Clustered":
		t.clustered[arg(0)] = true
		return arg(0), true
	case kernelPackage + ".Prefetch":
		cells := as[slice](t, args[0])
		t.prefetch(cells.array, t.apply(add, cells.first, t.times(arg(1), cells.array.scale)))
		return nil, true
	case kernelPackage + ".Skip":
		t.skip(arg(0))
		return nil, true
	case kernelPackage + ".Stretched":
		t.stretched[arg(0)] = true
		return arg(0), true
	case kernelPackage + ".Add":
		e, ok := as[pointer](t, args[0]).to.(element)
		if !ok {
			t.refuse("kernel.Add takes an element of an array")
		}
		t.store(addTo, e.array, e.index, arg(1))
		return nil, true
	}
	return nil, false
}

func (t *translator) inline(function *types.Func, args []value) value {
	source, ok := t.module.functions[function]
	signature := function.Signature()
	switch {
	case signature.TypeParams() != nil || signature.RecvTypeParams() != nil || function.Origin() != function:
		t.refuse("a kernel cannot call %s, which is generic", function.Name())
	case !ok || signature.Variadic():
		t.refuse("a kernel cannot call %s", function.FullName())
	case t.call.depth == deepestCall:
		t.refuse("%s calls itself", function.Name())
	}
	t.call = &call{
		caller: t.call, depth: t.call.depth + 1, function: function, info: source.info,
		variables: map[types.Object]*variable{},
	}
	for _, problem := range t.module.problems {
		if source.node.Pos() <= problem.Pos && problem.Pos < source.node.End() {
			t.call.at = problem.Pos
			t.refuse("%s", problem.Msg)
		}
	}
	declare := func(v *types.Var, initial value) { t.call.variables[v] = t.newVariable(v.Type(), initial, false) }
	if receiver := signature.Recv(); receiver != nil {
		declare(receiver, args[0])
		args = args[1:]
	}
	for i := range signature.Params().Len() {
		declare(signature.Params().At(i), args[i])
	}
	for result := range signature.Results().Variables() {
		declare(result, t.zero(result.Type()))
	}
	result := t.run(source.node.Body.List)
	t.call = t.call.caller
	return result
}
