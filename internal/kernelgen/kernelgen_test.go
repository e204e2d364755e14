package kernelgen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gully/gully/internal/kernelgen"
	"github.com/gully/gully/internal/testbed"
)

const imports = `
import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

var _, _, _ = math.Pi, kernel.Add, portable.Sqrt
`

// newModule returns a folder that is like this module's root, with one package of its own, "made".
func newModule(t *testing.T, files map[string]string) string {
	root, folder := testbed.Must(filepath.Abs("../..")), testbed.Must(filepath.EvalSymlinks(t.TempDir()))
	for _, name := range []string{"go.mod", "go.sum", "internal"} {
		if err := os.Symlink(filepath.Join(root, name), filepath.Join(folder, name)); err != nil {
			testbed.Lacks(t, "symbolic links", err)
		}
	}
	testbed.Must(0, os.Mkdir(filepath.Join(folder, "made"), 0o700))
	for name, text := range files {
		testbed.Must(0, os.WriteFile(filepath.Join(folder, "made", name), []byte(text), 0o600))
	}
	return folder
}

func TestWhatAKernelCannotHaveIsNamedWithItsLine(t *testing.T) {
	cases := [][2]string{
		{"s.out[x] = s.out[x]*s.rate + 1", "put float32() around the product"},
		{"half := -(s.out[x] * 0.5); s.out[x] -= half", "put float32() around the product"},
		{"s.out[x] = twice(s.rate) + 1", "put float32() around the product"},
		{"s.out[x] = float32(math.Sin(0.5))", "cannot call math.Sin"},
		{"s.out[x] = float32(s.wide)", "float64"},
		{"s.out[x] = min(s.rate, 1)", "portable.Least"},
		{"for range s.count { s.out[x]++ }", "constant count"},
		{"for range s.count { x++ }", "a variable from outside it"},
		{"for i := 0; i < x; i++ { s.out[x]++ }", "constant count"},
		{"for range 2000 { s.out[x]++ }", "at most 1024 rounds"},
		{"for range 2 { if x > 0 { break } }", "cannot use break"},
		{"for range 2 { if x > 0 { return } }", "return from within a loop"},
		{"switch x { case 1: fallthrough; default: }", "cannot use fallthrough"},
		{"s.rate = 1", "cannot change its struct"},
		{"var local [2]float32; local[x&1] = 1", "index that is no constant"},
		{"table[0] = 1", "the table table is changed at"},
		{"p := &fixed; p[0] = 1", "cannot write to a table"},
		{"s.out[x] = late[x&1].value", "the table late is changed at"},
		{"s.out[x] = list[0]", "make it an array"},
		{"s.out[x] = float32(math.Abs(float64(s.rate)))", "use portable"},
		{"s.out[x] = float32(kernel.Max(s.rate))", "kernel.MaxOfFloat"},
		{"s.out[x] = changing", "changing is neither a local variable nor a table"},
		{"s.pixels[x].red = 1", "store whole words"},
		{"s.out[x] = float32(s.shorts[x])", "neither 1 byte nor a multiple of 4"},
		{"s.out[x] = float32(s.wides[x])", "float64"},
		{"a := s.out; if x > 0 { a = s.other }; a[x] = 1", "cannot choose between arrays"},
		{"if s.other != nil { s.out[x] = 1 }", "ask for a slice's length"},
		{"s.out[x] = float32(uint32(x) / 3)", "cannot divide a uint32"},
		{"s.out[x] = float32(uint32(s.rate))", "by way of an int32"},
		{"s.out[x] = float32(x >> 40)", "at most 31"},
		{"s.out[x] = float32(x + 1<<40)", "does not fit in 32 bits"},
		{"s.out[x] = same(s.rate)", "generic"},
		{"func() { s.out[x] = 1 }()", "by its name"},
		{"copy(s.out, s.other)", "cannot call copy"},
		{"defer twice(1)", "this kind of statement"},
		{"s.out[x] = missing", "undefined: missing"},
	}
	text := "package made\n" + imports + `
type state struct {
	out, other []float32
	rate       float32
	count      int
	wide       float64
	wides      []float64
	shorts     []int16
	pixels     []struct{ red, green, blue, alpha uint8 }
}

var table, changing = [2]float32{1, 2}, float32(1)
var fixed, list, late = [2]float32{1, 2}, []float32{1}, [2]struct{ value float32 }{}

func init() { late[1].value++ }

func twice(x float32) float32 { return 2 * x }
func same[T any](x T) T       { return x }
`
	var wanted [][2]string
	for i, c := range cases {
		text += fmt.Sprintf("\n//gully:kernel\nfunc case%d(s *state, x int) {\n\t%s\n", i, c[0])
		wanted = append(wanted, [2]string{fmt.Sprintf("made/a.go:%d: ", strings.Count(text, "\n")), c[1]})
		text += "}\n"
	}
	_, err := kernelgen.Generate(newModule(t, map[string]string{"a.go": text}), "./made")
	for i, w := range wanted {
		_, message, _ := strings.Cut(filepath.ToSlash(fmt.Sprint(err)), w[0])
		if message, _, _ = strings.Cut(message, "\n"); !strings.Contains(message, w[1]) {
			t.Errorf("%s gave %q at its line, want %q", cases[i][0], message, w[1])
		}
	}
}

func TestADirectiveWithASpaceIsAnError(t *testing.T) {
	_, err := kernelgen.Generate(newModule(t, map[string]string{"a.go": `package made
type state struct{ out []float32 }
// gully:kernel
func fill(s *state, x int) { s.out[x] = 1 }
`}), "./made")
	if want := "a.go:3: write //gully:kernel"; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestAnErrorNamesTheCallsThatLedToIt(t *testing.T) {
	_, err := kernelgen.Generate(newModule(t, map[string]string{"a.go": `package made
type state struct{ out []float32 }
//gully:kernel
func outer(s *state, x int) {
	s.out[x] = inner(s.out[x])
}
func inner(x float32) float32 {
	return x*x + x
}
`}), "./made")
	want := "made/a.go:8: Go may fuse a product with this sum; put float32() around the product\n\treached from made/a.go:5"
	if filepath.ToSlash(fmt.Sprint(err)) != want {
		t.Errorf("got %v", err)
	}
}

func TestEveryWrongDeclarationIsNamed(t *testing.T) {
	_, err := kernelgen.Generate(newModule(t, map[string]string{"a.go": `package made
type state struct{}
//gully:kernel interleave=9
func tooMany(s *state, x int) {}
//gully:kernel
func byValue(s state, x int) {}
//gully:kernel
func returnsAFloat(s *state, x int) float32 { return 0 }
`}), "./made")
	for _, want := range []string{`a.go:4: "interleave=9"`, "a.go:6: a kernel is a function of", "a.go:8: a kernel can return only"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v lacks %s", err, want)
		}
	}
}

func TestFilesGoWithTheirLastKernel(t *testing.T) {
	const source = "package made\ntype state struct{ out []int32 }\n%sfunc zero(s *state, x int) { s.out[x] = 0 }\n"
	folder := newModule(t, nil)
	for directive, want := range map[string]int{"//gully:kernel\n": 6, "//gully:kernel device\n": 2, "": 0} {
		testbed.Must(0, os.WriteFile(filepath.Join(folder, "made", "a.go"), fmt.Appendf(nil, source, directive), 0o600))
		testbed.Must(0, os.WriteFile(filepath.Join(folder, "made", "kernels_gen_amd64.s"), []byte("stale"), 0o600))
		testbed.Must(0, os.WriteFile(filepath.Join(folder, "made", "kernels_gen.go"), []byte("package made\nstale"), 0o600))
		testbed.Must(0, kernelgen.Write(testbed.Must(kernelgen.Generate(folder, "./made"))))
		made := testbed.Must(filepath.Glob(filepath.Join(folder, "made", "kernels_gen*")))
		if len(made) != want {
			t.Errorf("%q left %v", directive, made)
		}
		for _, name := range made {
			if !strings.HasPrefix(string(testbed.Must(os.ReadFile(name))), "// Code generated by kernelgen. DO NOT EDIT.\n") {
				t.Errorf("%s is not marked", name)
			}
		}
	}
}
