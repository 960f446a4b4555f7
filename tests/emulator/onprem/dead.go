package onprem

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
)

// KillMachine stops a machine of a pool, which stays RECONCILING until a patch takes the machine out.
func (s *Service) KillMachine(pool, address string) error {
	res := s.resources[pool]
	if res == nil || res.kind != pools || !slices.Contains(machines(res.doc), address) {
		return fmt.Errorf("no pool %s with the machine %q", pool, address)
	}
	res.dead[address] = true
	return nil
}

// deadIn returns the dead machines that a version of the resource's document lists.
func (res *resource) deadIn(document object) map[string]bool {
	dead := map[string]bool{}
	for _, machine := range machines(document) {
		if res.dead[machine] {
			dead[machine] = true
		}
	}
	return dead
}

func (res *resource) showDead(view object) {
	if len(res.dead) == 0 {
		return
	}
	message := "Machines are not reachable: " + strings.Join(slices.Sorted(maps.Keys(res.dead)), ", ") + "."
	view["state"], view["reconciling"] = "RECONCILING", true
	doc.Set(view, "status.errorMessage", message)
	for _, condition := range doc.List[object](view, "status.conditions") {
		condition["state"], condition["message"] = "STATE_FALSE", message
	}
}

// checkNotStalled refuses a patch while a pool waits for a dead machine, unless it takes one out.
func (s *Service) checkNotStalled(res *resource, next object) error {
	if len(res.deadIn(next)) < len(res.dead) {
		return nil
	}
	for _, each := range append(s.poolsOf(res), res) {
		if len(each.dead) > 0 {
			return busyWith(each)
		}
	}
	return nil
}

// resetFailure says why a deletion cannot reset the machines of a resource and its pools. It is empty if all are alive.
func (s *Service) resetFailure(res *resource) string {
	var dead []string
	for _, each := range append(s.poolsOf(res), res) {
		dead = append(dead, slices.Sorted(maps.Keys(each.dead))...)
	}
	if len(dead) == 0 {
		return ""
	}
	return "Machines are not reachable and could not be reset: " + strings.Join(dead, ", ") + "."
}
