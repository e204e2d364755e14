package kernelgen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	directive      = "//gully:kernel"
	widestVector   = 8 // lanes
	mostInterleave = 4
)

// kernel is a function that has the directive.
type kernel struct {
	function   *types.Func
	arguments  types.Type // its struct
	returns    types.Type // nil if it has no results
	results    []result
	interleave int
	deviceOnly bool
	unchecked  bool // every cell's indices are within their arrays
	whole      bool // its assembly takes only rows of whole vectors
	single     bool // an invocation of its shader takes one cell, even if it has results
}

// lanes is the most cells that one round of the assembly works on.
func (k *kernel) lanes() int { return widestVector * k.interleave }

// helper names something that is generated for the kernel, and is not exported.
func (k *kernel) helper(suffix string) string {
	name := k.function.Name()
	return strings.ToLower(name[:1]) + name[1:] + suffix
}

func (m *module) kernelsOf(p *packages.Package) (kernels []*kernel, err error) {
	for _, file := range p.Syntax {
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if !ok || f.Doc == nil {
				continue
			}
			for _, comment := range f.Doc.List {
				if strings.HasPrefix(comment.Text, "// gully:kernel") {
					err = errors.Join(err, fmt.Errorf("%s: write %s, with no space", m.position(comment.Pos()), directive))
				} else if words := strings.Fields(comment.Text); words[0] == directive {
					k := &kernel{function: p.TypesInfo.Defs[f.Name].(*types.Func), interleave: 1}
					if problem := errors.Join(k.readOptions(words[1:]), k.readSignature()); problem != nil {
						err = errors.Join(err, fmt.Errorf("%s: %w", m.position(f.Pos()), problem))
					}
					kernels = append(kernels, k)
				}
			}
		}
	}
	return kernels, err
}

func (k *kernel) readOptions(words []string) error {
	flags := map[string]*bool{"device": &k.deviceOnly, "single": &k.single, "unchecked": &k.unchecked, "whole": &k.whole}
	for _, word := range words {
		if flag := flags[word]; flag != nil {
			*flag = true
		} else if _, err := fmt.Sscanf(word, "interleave=%d", &k.interleave); err != nil ||
			k.interleave < 1 || k.interleave > mostInterleave {
			return fmt.Errorf("%q is not device, single, unchecked, whole or interleave=1 to %d", word, mostInterleave)
		}
	}
	return nil
}

func (k *kernel) readSignature() error {
	signature := k.function.Signature()
	params := signature.Params()
	isOurStruct := func(t types.Type) bool {
		named, ok := t.(*types.Named)
		_, isStruct := t.Underlying().(*types.Struct)
		return ok && isStruct && named.Obj().Pkg() == k.function.Pkg()
	}
	ok := signature.Recv() == nil && (params.Len() == 2 || params.Len() == 3)
	for i := range params.Len() {
		if p, isPointer := params.At(i).Type().(*types.Pointer); i == 0 && isPointer && isOurStruct(p.Elem()) {
			k.arguments = p.Elem()
		} else if i == 0 || params.At(i).Type() != types.Typ[types.Int] {
			ok = false
		}
	}
	if !ok {
		return errors.New("a kernel is a function of a pointer to a struct of its package, an int x and perhaps an int y")
	} else if signature.Results().Len() == 0 {
		return nil
	}
	k.returns = signature.Results().At(0).Type()
	totals := []part{{name: "", typ: k.returns}}
	if isOurStruct(k.returns) {
		totals = nil
		for f := range k.returns.Underlying().(*types.Struct).Fields() {
			totals = append(totals, part{name: "." + f.Name(), typ: f.Type()})
		}
	}
	for _, total := range totals {
		isSum := numberOf(total.typ) == sumNumber
		if signature.Results().Len() > 1 || !isSum && total.typ.String() != kernelPackage+".Max" {
			return errors.New("a kernel can return only a kernel.Sum, a kernel.Max or a struct of those")
		}
		k.results = append(k.results, result{name: total.name.(string), isSum: isSum})
	}
	return nil
}
