package kernelgen

import "slices"

// leastJumped is the fewest steps that are worth a jump.
const leastJumped = 5

// prune keeps the steps that the stores and the results need. A region that is not worth a jump is merged into the one
// around it.
func (p *program) prune() {
	for _, r := range p.results {
		keep(r.value)
	}
	p.body.visit(func(s *step) {
		if s.op.acts() {
			keep(s)
		}
	})
	p.keepConditions(p.body)
	if p.target != shaderTarget {
		p.checkStreams()
	}
	p.uniforms = slices.DeleteFunc(p.uniforms, func(s *step) bool { return !s.live })
	p.body.dropUnused()
	p.body.visit(func(s *step) {
		for _, arg := range s.arguments() {
			arg.escapes = arg.escapes || !arg.uniform && !s.home.isIn(arg.home)
		}
	})
	for _, r := range p.results {
		r.value.escapes = r.value.escapes || !r.value.uniform && r.value.home != p.body
	}
}

func keep(s *step) {
	if !s.live {
		s.live = true
		for _, arg := range s.arguments() {
			keep(arg)
		}
	}
}

// visit goes through the steps in order, and into the regions among them.
func (r *region) visit(job func(*step)) {
	for _, s := range r.steps {
		job(s)
		if s.op == enter {
			s.inner.visit(job)
		}
	}
}

func (r *region) isIn(outer *region) bool { return r == outer || r != nil && r.parent.isIn(outer) }

// keepConditions decides which regions are jumped over, and gives each its tests as arguments. It goes backwards, as a
// test may need steps in an earlier region.
func (p *program) keepConditions(r *region) {
	for _, s := range slices.Backward(r.steps) {
		if s.op != enter {
			continue
		}
		p.keepConditions(s.inner)
		count, touchesMemory := 0, false
		s.inner.visit(func(inner *step) {
			if inner.live {
				count++
				touchesMemory = touchesMemory || inner.op.reads() || inner.op.acts()
			}
		})
		var tests []*step
		switch isLong := count >= leastJumped; {
		case s.inner.round != nil:
			tests = append(tests, s.inner.round.args[0])
		case !isLong && !touchesMemory:
		case p.target == shaderTarget:
			tests = append(tests, s.inner.condition)
		default:
			if s.inner.gate.op != constant {
				tests = append(tests, s.inner.gate)
			}
			if isLong && s.inner.clustered && !s.inner.condition.uniform {
				tests = append(tests, s.inner.mask)
			}
		}
		if copy(s.args[:], tests) > 0 {
			keep(s)
		}
	}
}

func (r *region) dropUnused() {
	var kept []*step
	for _, s := range r.steps {
		if s.op == enter {
			s.inner.dropUnused()
		}
		if s.live {
			kept = append(kept, s)
		} else if s.op == enter {
			kept = append(kept, s.inner.steps...)
		}
	}
	for _, s := range kept {
		s.home = r
		if s.op == enter {
			s.inner.parent = r
		}
	}
	r.steps = kept
}
