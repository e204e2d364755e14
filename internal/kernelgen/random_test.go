package kernelgen_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/kernelgen"
	"github.com/gully/gully/internal/testbed"
)

// author writes random kernels on the struct of testdata/compare.go. It keeps to the rules that the generator cannot
// check: tame keeps floats far from overflow and from 0, and each cell writes only places of its own.
type author struct {
	*rand.Rand
	variables int // of each type
	inLoop    bool
}

// grammar has the forms of each kind of expression. A capital letter stands for another one, and # for a variable's
// number. The first list has those that end it.
var grammar = map[rune][2][]string{
	'F': {{"f#", "f#", "f#", "s.rate", "s.floats[cell]", "s.floats[cell+s.stride-1]", "s.outFloats[cell]", "s.floats[y]",
		"s.ramp[3]", "s.pairs[cell][1]", "zero", "negativeZero()", "float32(x)"}, {
		"(F + F)", "(F - F)", "(-(F))", "float32(tame(F) * tame(F))", "(tame(F) / apart(F))", "float32(I >> 8)",
		"float32(float32(U) * 0x1p-20)", "float32(C)", "portable.Least(F, F)", "portable.Greatest(F, F)", "portable.Floor(F)",
		"portable.Greatest(-(F), 0)", "portable.Sqrt(portable.Abs(F))",
		"s.floats[I&511]", "s.ramp[I&15]", "table[I&7]", "[3]float32{F, f#, 2}[I&1]",
		"sumOf([4]float32(s.floats[I&511:]))", "difference(s.pairs[I&511])", "either(B, F, F)",
	}},
	'I': {{"i#", "i#", "i#", "s.count", "s.ints[cell+1]", "s.ints[cell-s.stride]", "s.outInts[cell]", "int32(x)", "int32(y)",
		"s.ints[2*x]", "int32(len(s.absent))"}, {
		"(I + I)", "(I - I)", "(I * I)", "(I * 8)", "(I + 7)", "(I & I)", "(I | I)", "(I ^ I)", "(I &^ I)", "(-(I))", "(^I)",
		"(I >> 3)", "(I << 9)", "(I >> (U & 31))", "(I << (s.count & 31))", "(I / (I&255 + 1))", "(I % (I | -64 - 1))",
		"min(I, I)", "max(I, I, -5)", "int32(tame(F))", "int32(U)", "int32(C)", "s.ints[I&511]",
	}},
	'U': {{"uint32(i#)", "math.Float32bits(f#)", "portable.Hash(uint32(cell))"}, {
		"uint32(I)", "(U >> 7)", "(U >> (I & 31))", "min(U, U)", "max(U, U)", "(U*0x9e3779b1 + U)", "math.Float32bits(F)",
	}},
	'C': {{"s.level", "s.bytes[cell-1]", "s.outBytes[cell]", "s.pixels[cell].green"}, {
		"uint8(I)", "(C + C)", "(C * C)", "(C >> 1)", "(^C)", "s.bytes[I&511]", "s.pixels[I&511].alpha",
	}},
	'B': {{"s.flag", "b#", "(len(s.absent) > 0)", "(x/16%2 == 0)", "(y > 1)", "(f# > 0)"}, {
		"(F < F)", "(F >= F)", "(F == F)", "(F != F)", "(I <= I)", "(I > I)", "(I&3 == 1)", "(U < U)", "(U >= U)", "(C > C)",
		"!B", "(B && B)", "(B || B)", "(B == B)", "(len(s.absent) > 0 && s.absent[cell] > F)",
	}},
	'S': {{"f# = tame(F)", "f# = tame(F)", "i# = I", "i# += I", "b# = B", "f#, i# = tame(F), I", "trade(&f#, &f#, B)",
		"s.outFloats[cell] = tame(F)", "s.outInts[cell] ^= I", "s.outBytes[cell] = C", "s.scattered[cell^5] = I",
		"kernel.Add(&s.sums[I&15], I)", "if len(s.absent) > 0 {\nf# = s.absent[cell+1]\n}", "R"}, {
		"S\nS", "S\nS\nS", "if B {\nS\n}", "if B {\nS\nS\n} else {\nS\n}", "if kernel.Clustered(B) {\nS\nS\nS\n} else {\nS\n}",
		"if kernel.Clustered(x/16%2 == 0) {\nS\nS\nS\n}", "switch I & 3 {\ncase 0, 3:\nS\ncase 1:\nS\ndefault:\nS\n}",
		"switch {\ncase B:\nS\ncase B:\nS\n}", "L",
	}},
}

func (a *author) write(kind rune, depth int) string {
	switch {
	case kind == 'R' && !a.inLoop && a.IntN(3) == 0:
		return a.expand("if B {\nreturn totals{kernel.Sum(I), kernel.Max(U)}\n}", 0, true)
	case kind == 'R':
		return a.write('S', 0)
	case kind == 'L':
		defer func(was bool) { a.inLoop = was }(a.inLoop)
		a.inLoop = true
		return a.expand("for k := range 2 {\ni# += s.ints[cell+k]\nS\n}", depth, true)
	}
	forms := grammar[kind][0]
	if depth > 0 && a.IntN(5) > 0 {
		forms = grammar[kind][1]
	}
	return a.expand(forms[a.IntN(len(forms))], depth-1, kind == 'S')
}

func (a *author) expand(form string, depth int, isStatement bool) string {
	var text strings.Builder
	isWord := func(i int) bool { return i >= 0 && i < len(form) && form[i]|32 >= 'a' && form[i]|32 <= 'z' }
	for i, letter := range form {
		switch {
		case letter == '#':
			fmt.Fprint(&text, a.IntN(a.variables))
		case letter < 'A' || letter > 'Z' || isWord(i-1) || isWord(i+1):
			text.WriteRune(letter)
		case strings.ContainsRune("SLR", letter) || !isStatement:
			text.WriteString(a.write(letter, depth))
		default: // an expression in a statement
			text.WriteString(a.write(letter, a.IntN(3)))
		}
	}
	return text.String()
}

func (a *author) kernel(name string) string {
	a.variables = 1 + a.IntN(12)
	text := fmt.Sprintf("\n//gully:kernel interleave=%d\nfunc %s(s *planes, x, y int) totals {\ncell := y*s.stride + x\n",
		max(1, a.IntN(6)-1), name)
	var ending string
	for n := range a.variables {
		text += fmt.Sprintf("f%d, i%[1]d, b%[1]d := s.floats[cell+%[1]d]+s.rate, s.ints[cell+%[1]d]>>4, s.bytes[cell+%[1]d] > 99\n", n)
		ending += fmt.Sprintf("digest = fold(digest, f%d, i%[1]d, b%[1]d)\n", n)
	}
	for range 3 {
		text += a.write('S', 3) + "\n"
	}
	return text + "var digest uint32\n" + ending +
		"s.digests[cell] = digest\nreturn totals{kernel.Sum(int32(digest)), kernel.Max(digest)}\n}\n"
}

func numberIn(variable string, otherwise uint64) uint64 {
	n, _ := strconv.ParseUint(os.Getenv(variable), 10, 64)
	return cmp.Or(n, otherwise)
}

func TestRandomKernelsGiveTheSameBitsInEveryForm(t *testing.T) {
	seed, count := numberIn("RAPID_SEED", rand.Uint64()), numberIn("RAPID_CHECKS", 40)
	t.Log("RAPID_SEED is", seed)
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	source := "package main\n" + imports
	var kernels []string
	for n := range count {
		kernels = append(kernels, a.kernel(fmt.Sprint("random", n)))
		source += kernels[n]
	}
	folder := newModule(t, map[string]string{
		"random.go": source, "compare.go": string(testbed.Must(os.ReadFile("testdata/compare.go"))),
	})
	files, err := kernelgen.Generate(folder, "./made")
	if err != nil {
		t.Fatal(err)
	}
	testbed.Must(0, kernelgen.Write(files))

	// run returns a digest of what the plain kernels gave.
	run := func(t *testing.T, environment []string, args ...string) string {
		program := exec.Command("go", append([]string{"run"}, args...)...)
		program.Dir, program.Env = folder, append(os.Environ(), environment...)
		out, err := program.Output()
		if failure, ok := err.(*exec.ExitError); ok { //nolint:errorlint // it is not wrapped
			t.Fatalf("%s%s", failure.Stderr, kernels[min(bytes.Count(out, []byte("\n")), len(kernels)-1)])
		}
		return string(testbed.Must(out, err))
	}
	want := run(t, []string{"CGO_ENABLED=0"}, "./made")
	if strings.Count(want, "\n") != int(count) {
		t.Fatalf("%d kernels gave:\n%s", count, want)
	}
	t.Run("shaders", func(t *testing.T) {
		testbed.NeedGL(t)
		if run(t, nil, "./made", "device") != want {
			t.Error("the plain kernels differ from one run to the next")
		}
	})
	t.Run("NEON", func(t *testing.T) {
		if runtime.GOARCH == "arm64" {
			return // which has just run
		}
		if _, err := exec.LookPath("qemu-aarch64"); err != nil {
			testbed.Lacks(t, "qemu-user", err)
		}
		if run(t, []string{"CGO_ENABLED=0", "GOARCH=arm64"}, "-exec", "qemu-aarch64", "./made") != want {
			t.Error("plain Go on arm64 differs from that here")
		}
	})
}
