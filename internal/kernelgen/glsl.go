package kernelgen

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// totalRows is how many cells of a column one invocation takes if the kernel has results, which saves atomic sums.
	totalRows = 8
	// areaWords come first among the uniforms: the first column, the first row and the row after the last.
	areaWords = 3
	// stencilSteps is roughly the steps of the stencil that a dispatch's weight is counted in.
	stencilSteps = 120
	// assumedRounds is what that weight allows for each loop that is not unrolled.
	assumedRounds = 16
)

// shader is a program in GLSL. Package gpu supplies what it calls: word, the functions of its prelude, and each array's
// readN, writeN, addN, maxN, xorN and hasN. The counters of its results are the arrays after its own.
type shader struct {
	uniforms []string // the path of each word; a slice gives its length
	arrays   []*array
	rows     int // that an invocation takes
	weight   int
	source   string

	text   strings.Builder
	indent int
	names  map[*step]string
}

func newShader(p *program, single bool) *shader {
	g := &shader{names: map[*step]string{}, rows: 1}
	count := 0
	p.body.visit(func(s *step) {
		count += s.home.rounds()
		if s.array != nil && !slices.Contains(g.arrays, s.array) {
			g.arrays = append(g.arrays, s.array)
		}
	})
	if p.results != nil && !single {
		g.rows = totalRows
	}
	g.weight = g.rows * (1 + count/stencilSteps)

	g.open("void invocation(int column, int piece) {")
	g.line("int x = word(0) + column, first = word(1) + piece * %d;", g.rows)
	for _, s := range p.uniforms {
		g.step(s)
	}
	for i := range p.results {
		g.line("uvec2 total%d = uvec2(0);", i)
	}
	if g.rows > 1 {
		g.open("for (int y = first; y < min(first + %d, word(2)); y++) {", g.rows)
	} else {
		g.line("int y = first;")
	}
	p.body.visit(func(s *step) {
		if s.escapes {
			g.line("%s %s = %s;", glslTypes[s.kind], g.name(s), [...]string{"0", "0.0", "false"}[s.kind])
		}
	})
	g.region(p.body)
	for i, r := range p.results {
		if r.isSum {
			g.line("total%d = addWide(total%[1]d, %s);", i, g.operand(r.value, 'i'))
		} else {
			g.line("total%d.x = max(total%[1]d.x, %s);", i, g.operand(r.value, 'u'))
		}
	}
	if g.rows > 1 {
		g.close()
	}
	for i, r := range p.results {
		g.total(i, r)
	}
	g.close()
	g.source = g.text.String()
	return g
}

// rounds is how often an invocation is taken to run the region.
func (r *region) rounds() int {
	switch {
	case r == nil:
		return 1
	case r.round != nil:
		return assumedRounds * r.parent.rounds()
	}
	return r.parent.rounds()
}

// total adds an invocation's result to its counter. OpenGL 4.3 has no 64-bit atomics. Each carry is seen by exactly one
// adder, so the order does not matter.
func (g *shader) total(i int, r result) {
	counter := len(g.arrays) + i
	if !r.isSum {
		g.line("if (total%d.x > uint(read%d(0))) max%[2]d(0, int(total%[1]d.x));", i, counter)
		return
	}
	g.line("if (total%d.x != 0u) total%[1]d.y += uint(uint(add%d(0, int(total%[1]d.x))) > ~total%[1]d.x);", i, counter)
	g.line("if (total%d.y != 0u) add%d(1, int(total%[1]d.y));", i, counter)
}

var glslTypes = [...]string{intKind: "int", floatKind: "precise float", maskKind: "bool"}

func (g *shader) line(format string, args ...any) {
	fmt.Fprintf(&g.text, "%s%s\n", strings.Repeat("  ", g.indent), fmt.Sprintf(format, args...))
}

func (g *shader) open(format string, args ...any) {
	g.line(format, args...)
	g.indent++
}

func (g *shader) close() {
	g.indent--
	g.line("}")
}

func (g *shader) name(s *step) string {
	if g.names[s] == "" {
		g.names[s] = fmt.Sprint("v", len(g.names))
	}
	return g.names[s]
}

// operand spells a step as a float, an int, a uint or a bool, by that letter.
func (g *shader) operand(s *step, letter byte) string {
	if s.op == constant && letter == 'f' && s.number<<1 == 0 {
		return fmt.Sprintf("hidden(%#xu)", s.number)
	} else if s.op == constant {
		return map[byte]string{
			'f': fmt.Sprintf("uintBitsToFloat(%#xu)", s.number),
			'i': fmt.Sprintf("int(%#xu)", s.number),
			'u': fmt.Sprintf("%#xu", s.number),
			'b': fmt.Sprint(s.number != 0),
		}[letter]
	}
	casts := map[byte]string{'f': "intBitsToFloat(%s)", 'i': "%s", 'u': "uint(%s)", 'b': "%s"}
	if s.kind == floatKind {
		casts = map[byte]string{'f': "%s", 'i': "floatBitsToInt(%s)", 'u': "floatBitsToUint(%s)"}
	}
	return fmt.Sprintf(casts[letter], g.name(s))
}

func (g *shader) region(r *region) {
	for _, s := range r.steps {
		g.step(s)
	}
}

func (g *shader) step(s *step) {
	switch {
	case s.op == constant, s.op == roundNumber:
	case s.op == enter && s.inner.round != nil:
		g.open("for (int %s = 0; %[1]s < %s; %[1]s++) {", g.name(s.inner.round), g.operand(s.args[0], 'i'))
		g.region(s.inner)
		g.close()
	case s.op == enter:
		g.open("if (%s) {", g.operand(s.args[0], 'b'))
		g.region(s.inner)
		g.close()
	case s.op.writes():
		g.line("%s;", g.expression(s))
	case s.escapes:
		g.line("%s = %s;", g.name(s), g.expression(s))
	default:
		g.line("%s %s = %s;", glslTypes[s.kind], g.name(s), g.expression(s))
	}
}

func (g *shader) expression(s *step) string {
	text := strings.ReplaceAll(g.pattern(s), "{n}", fmt.Sprint(s.number))
	text = strings.ReplaceAll(text, "{a}", fmt.Sprint(slices.Index(g.arrays, s.array)))
	for i, arg := range s.arguments() {
		for _, letter := range []byte("fiub") {
			if mark := fmt.Sprintf("{%c%d}", letter, i); strings.Contains(text, mark) {
				text = strings.ReplaceAll(text, mark, g.operand(arg, letter))
			}
		}
	}
	return text
}

func (g *shader) pattern(s *step) string {
	const shift = "(({i0} & 3) * 8)"
	const byteOf = "((read{a}({i0} >> 2) >> " + shift + ") & 255)"
	switch s.op {
	case argument:
		return [...]string{firstColumn: "x", rowNumber: "y"}[s.number]
	case field:
		return g.word(s.path)
	case length:
		if slices.Contains(g.arrays, s.array) { // so that a driver leaves out the code for an array that is absent
			return "has{a} ? " + g.word(s.array.path) + " : 0"
		}
		return g.word(s.array.path)
	case choose:
		// Mesa keeps the sign of a zero only through a mix of floats. It would turn the ? : of Greatest into a max.
		if s.kind == floatKind {
			return "mix({f1}, {f2}, {b0})"
		} else if s.args[1].is(1<<31) || s.args[2].is(1<<31) {
			return "floatBitsToInt(mix({f1}, {f2}, {b0}))"
		}
		return fmt.Sprintf("{b0} ? {%c2} : {%[1]c1}", "ifb"[s.kind])
	case lookUp:
		var entries []string
		for _, entry := range s.table {
			entries = append(entries, fmt.Sprintf("%#xu", entry))
		}
		return "int(uint[8](" + strings.Join(entries, ", ") + ")[{i0} & 7])"
	case load:
		if s.array.unit == 1 {
			return byteOf
		}
		return "read{a}({i0})"
	case store:
		if s.array.unit == 1 { // other cells write the word's other bytes meanwhile
			return "xor{a}({i0} >> 2, (" + byteOf + " ^ {i1}) << " + shift + ")"
		}
		return "write{a}({i0}, {i1})"
	case addTo:
		return "add{a}({i0}, {i1})"
	}
	return s.op.glsl
}

func (g *shader) word(at *path) string {
	g.uniforms = append(g.uniforms, at.name)
	return fmt.Sprintf("word(%d)", areaWords+len(g.uniforms)-1)
}
