package kernelgen

import (
	"bytes"
	_ "embed"
	"errors"
	"go/format"
	"go/types"
	"strings"
	"text/template"
)

//go:embed gocode.tmpl
var goTemplates string

// goCode is the Go that is generated for a package, as gocode.tmpl reads it.
type goCode struct {
	Package     string
	Kernels     []goKernel
	HasAssembly bool

	types *types.Package
}

type goKernel struct {
	Name, Helper       string // the kernel's own, and the start of those that are not exported
	Label              string
	Arguments, Returns string
	HasY, HasAssembly  bool
	Whole              bool
	Results            []goResult
	Lanes, LaneRows    int

	Source       string
	Uniforms     []string
	Arrays       []goArray
	Rows, Weight int
}

type goResult struct {
	Field   string
	IsSum   bool
	LaneRow int
}

type goArray struct {
	Path    string
	Written bool
}

func newGoCode(p *types.Package) *goCode { return &goCode{Package: p.Name(), types: p} }

func (c *goCode) add(k *kernel, s *shader) {
	qualifier := func(p *types.Package) string {
		if p == c.types {
			return ""
		}
		return p.Name()
	}
	g := goKernel{
		Name: k.function.Name(), Helper: k.helper(""), Label: c.Package + "." + k.function.Name(),
		Arguments: types.TypeString(k.arguments, qualifier), Returns: "kernel.None",
		HasY: k.function.Signature().Params().Len() == 3, HasAssembly: !k.deviceOnly, Lanes: k.lanes(),
		Whole: k.whole, Source: s.source, Uniforms: s.uniforms, Rows: s.rows, Weight: s.weight,
	}
	if k.returns != nil {
		g.Returns = types.TypeString(k.returns, qualifier)
	}
	for _, r := range k.results {
		g.Results = append(g.Results, goResult{r.name, r.isSum, g.LaneRows})
		g.LaneRows++
		if r.isSum {
			g.LaneRows++
		}
	}
	for _, a := range s.arrays {
		g.Arrays = append(g.Arrays, goArray{a.path.name, a.written})
	}
	c.Kernels = append(c.Kernels, g)
	c.HasAssembly = c.HasAssembly || g.HasAssembly
}

// files returns each template that gives any text, by its name.
func (c *goCode) files() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, t := range template.Must(template.New("").Parse(goTemplates)).Templates() {
		var text bytes.Buffer
		err = errors.Join(err, t.Execute(&text, c))
		if strings.TrimSpace(text.String()) != "" {
			formatted, problem := format.Source(text.Bytes())
			files[t.Name()], err = formatted, errors.Join(err, problem)
		}
	}
	return files, err
}
