package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryGoroutineGuardsAgainstAPanic(t *testing.T) {
	files, found := token.NewFileSet(), 0
	check := func(node ast.Node) {
		var function ast.Expr
		switch n := node.(type) {
		case *ast.GoStmt:
			function = n.Call.Fun
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Go" {
				function = n.Args[0]
			}
		}
		if function == nil {
			return
		}
		found++
		var lastDeferred string
		if literal, ok := function.(*ast.FuncLit); ok {
			for _, statement := range literal.Body.List {
				deferred, ok := statement.(*ast.DeferStmt)
				if !ok {
					break
				}
				lastDeferred = types.ExprString(deferred.Call)
			}
		}
		if lastDeferred != "crash.Guard()" {
			t.Errorf("%s: a goroutine must be a function literal that begins with defers, the last of them crash.Guard()", files.Position(node.Pos()))
		}
	}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{"scripts", "dist", "internal/crash"}, filepath.ToSlash(path)) {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			for node := range ast.Preorder(file) {
				check(node)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Errorf("found %d goroutines: %v", found, err)
	}
}
