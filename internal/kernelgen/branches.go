package kernelgen

import "slices"

// journal lists the variables that one side of a condition has changed.
type journal struct {
	older     int // variables that were born since do not outlive it
	variables []*variable
	values    map[*variable]value // from before; once the side has ended, its own
}

func (t *translator) assign(v *variable, to value) {
	if j := t.journal; j != nil && v.born < j.older && !slices.Contains(j.variables, v) {
		j.variables = append(j.variables, v)
		j.values[v] = v.value
	}
	v.value = to
}

// branch runs both sides of a condition, and gives each variable, and the result, the value of the side that each cell
// takes.
func (t *translator) branch(condition *step, yes, no func() value) value {
	if condition.is(0) {
		return no()
	} else if condition.op == constant {
		return yes()
	}
	clustered := t.clustered[condition]
	first, ifSo := t.side(condition, clustered, yes)
	second, ifNot := t.side(t.not(condition), clustered, no)
	for i, v := range slices.Concat(ifSo.variables, ifNot.variables) {
		if i < len(ifSo.variables) || ifSo.values[v] == nil {
			t.assign(v, t.merge(condition, ifSo.valueOf(v), ifNot.valueOf(v)))
		}
	}
	return t.merge(condition, first, second)
}

// side runs one side of a condition, and then puts the variables back as they were.
func (t *translator) side(condition *step, clustered bool, job func() value) (result value, changes *journal) {
	outer := t.journal
	changes = &journal{older: t.variables, values: map[*variable]value{}}
	t.journal = changes
	t.within(condition, clustered, func() { result = job() })
	t.journal = outer
	for _, v := range changes.variables {
		v.value, changes.values[v] = changes.values[v], v.value
	}
	return result, changes
}

func (j *journal) valueOf(v *variable) value {
	if changed, ok := j.values[v]; ok {
		return changed
	}
	return v.value
}
