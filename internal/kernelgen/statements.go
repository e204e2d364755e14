package kernelgen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// mostRounds is the most that a loop is unrolled.
const mostRounds = 1024

// run returns the function's results, if the statements reach a return.
func (t *translator) run(statements []ast.Stmt) value {
	for i, statement := range statements {
		rest := statements[i+1:]
		t.call.at = statement.Pos()
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			return t.results(s)
		case *ast.BlockStmt:
			return t.run(slices.Concat(s.List, rest))
		case *ast.SwitchStmt:
			return t.run(slices.Concat(present(s.Init), present(asIfs(s)), rest))
		case *ast.IfStmt:
			// If some cells return here, what follows is run within each side.
			if !returns(s) {
				rest = nil
			}
			t.run(present(s.Init))
			result := t.branch(t.number(s.Cond),
				func() value { return t.run(slices.Concat(s.Body.List, rest)) },
				func() value { return t.run(slices.Concat(present(s.Else), rest)) })
			if returns(s) {
				return result
			}
		default:
			t.do(s)
		}
	}
	return nil
}

func present(s ast.Stmt) []ast.Stmt {
	if s == nil {
		return nil
	}
	return []ast.Stmt{s}
}

func returns(s ast.Stmt) bool {
	for node := range ast.Preorder(s) {
		if _, ok := node.(*ast.ReturnStmt); ok {
			return true
		}
	}
	return false
}

func asIfs(s *ast.SwitchStmt) (chain ast.Stmt) {
	for _, statement := range s.Body.List {
		if c := statement.(*ast.CaseClause); c.List == nil {
			chain = &ast.BlockStmt{Lbrace: c.Pos(), List: c.Body}
		}
	}
	for _, statement := range slices.Backward(s.Body.List) {
		c := statement.(*ast.CaseClause)
		var condition ast.Expr
		for _, test := range c.List {
			if s.Tag != nil {
				test = &ast.BinaryExpr{X: s.Tag, Op: token.EQL, Y: test}
			}
			if condition != nil {
				test = &ast.BinaryExpr{X: condition, Op: token.LOR, Y: test}
			}
			condition = test
		}
		if condition != nil {
			chain = &ast.IfStmt{If: c.Pos(), Cond: condition, Body: &ast.BlockStmt{List: c.Body}, Else: chain}
		}
	}
	return chain
}

func (t *translator) results(s *ast.ReturnStmt) value {
	var results []value
	for _, e := range s.Results {
		results = append(results, t.evaluate(e))
	}
	if results == nil {
		for named := range t.call.function.Signature().Results().Variables() {
			results = append(results, t.read(t.call.variables[named]))
		}
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return results[0]
	}
	return results
}

// do takes a statement that cannot return.
func (t *translator) do(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		t.evaluate(s.X)
	case *ast.IncDecStmt:
		operator := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		p := t.locate(s.X)
		t.write(p, t.binary(operator, p.holds(), t.read(p), t.convert(t.whole(1), types.Typ[types.Int], p.holds())))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			t.assignAll(s.Lhs, s.Rhs)
			return
		}
		p, operand := t.locate(s.Lhs[0]), t.evaluate(s.Rhs[0])
		t.write(p, t.binary(s.Tok-token.ADD_ASSIGN+token.ADD, p.holds(), t.read(p), operand))
	case *ast.DeclStmt:
		t.declare(s.Decl.(*ast.GenDecl))
	case *ast.ForStmt:
		t.run(present(s.Init))
		t.loop(s.Body, func(round int) bool {
			if round > 0 {
				t.run(present(s.Post))
			}
			return s.Cond == nil || t.fixed(t.number(s.Cond), s.Cond) != 0
		})
	case *ast.RangeStmt:
		t.loopOver(s)
	case *ast.BranchStmt:
		t.refuse("a kernel cannot use %s; use an if", s.Tok)
	default:
		t.refuse("a kernel cannot have this kind of statement")
	}
}

func (t *translator) declare(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		if d.Tok != token.VAR {
			return
		}
		v := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range v.Names {
			names = append(names, name)
			t.set(name, t.zero(t.typeOf(name)))
		}
		if v.Values != nil {
			t.assignAll(names, v.Values)
		}
	}
}

func (t *translator) assignAll(left, right []ast.Expr) {
	var values []value
	for _, e := range right {
		values = append(values, t.evaluate(e))
	}
	if len(left) > len(right) {
		values = as[[]value](t, values[0])
	}
	for i, e := range left {
		t.set(e, values[i])
	}
}

// set declares a variable, or assigns to any place.
func (t *translator) set(e ast.Expr, v value) {
	name, _ := e.(*ast.Ident)
	if e == nil || name != nil && name.Name == "_" {
		return
	} else if declared := t.call.info.Defs[name]; declared != nil {
		t.call.variables[declared] = t.newVariable(declared.Type(), v, false)
		return
	}
	t.write(t.locate(e), v)
}

// fixed returns the value of something that decides how long a loop runs.
func (t *translator) fixed(s *step, e ast.Expr) int {
	if s.op != constant {
		t.call.at = e.Pos()
		t.refuse("a kernel's loop must have a constant count")
	}
	return int(int32(s.number))
}

func (t *translator) loop(body *ast.BlockStmt, begin func(round int) (goesOn bool)) {
	at := t.call.at
	if returns(body) {
		t.refuse("a kernel cannot return from within a loop")
	}
	for round := 0; begin(round); round++ {
		if round == mostRounds {
			t.call.at = at
			t.refuse("a kernel's loop can have at most %d rounds", mostRounds)
		}
		t.run(body.List)
	}
}

func (t *translator) loopOver(s *ast.RangeStmt) {
	over := t.followed(t.locate(s.X))
	var count int
	if numberOf(over.holds()) == noNumber {
		count = t.fixed(t.lengthOf(over), s.X)
	} else if rounds := as[*step](t, t.read(over)); rounds.op != constant && t.target == shaderTarget {
		t.repeat(s, rounds)
		return
	} else {
		count = t.fixed(rounds, s.X)
	}
	if _, isArray := t.typeOf(s.X).Underlying().(*types.Array); isArray && s.Value != nil {
		over = t.newVariable(over.holds(), t.read(over), true) // Go ranges over a copy
	}
	t.loop(s.Body, func(round int) bool {
		if round < count {
			t.set(s.Key, t.whole(round))
			if s.Value != nil {
				t.set(s.Value, t.read(t.index(over, t.whole(round))))
			}
		}
		return round < count
	})
}

// repeat is a loop that is not unrolled, which only a shader can have. Its rounds pass values on in arrays alone.
func (t *translator) repeat(s *ast.RangeStmt, rounds *step) {
	at := t.call.at
	if returns(s.Body) {
		t.refuse("a kernel cannot return from within a loop")
	}
	t.writes++ // an earlier round may have stored anything
	_, changes := t.side(t.apply(above, rounds, t.whole(0)), false, func() value {
		t.current.round = t.insert(shape{op: roundNumber, number: uint32(t.count), args: [3]*step{rounds}}, false)
		t.set(s.Key, t.current.round)
		return t.run(s.Body.List)
	})
	if changes.variables != nil {
		t.call.at = at
		t.refuse("a loop without a constant count cannot change a variable from outside it; use an array")
	}
}
