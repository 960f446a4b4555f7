package onprem

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// holding is the running machines of one cluster or pool.
type holding struct {
	name     string
	machines []string
}

// holdings returns a resource's running machines, and those of a cluster's pools, enrolled or not.
func (s *Service) holdings(res *resource) []holding {
	var all []holding
	for _, each := range append([]*resource{res}, s.poolsOf(res)...) {
		if each.installed {
			all = append(all, holding{each.name, slices.DeleteFunc(machines(each.doc), func(machine string) bool { return each.dead[machine] })})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(res.strayPools)) {
		if pool := res.strayPools[id]; doc.Has(pool, "status.version") {
			all = append(all, holding{PoolName(res.name, id), machines(pool)})
		}
	}
	return all
}

func (s *Service) recordDeletion(res *resource) {
	for _, h := range s.holdings(res) {
		s.Disruptions.Record(h.name, core.Removed, len(h.machines), "delete")
	}
}

// inEffect returns the settings that a resource's machines run with.
func (s *Service) inEffect(res *resource) object {
	document := doc.Clone(res.doc)
	s.normalise(res.kind, document)
	fillDefaults(res.kind, document)
	if res.kind != pools {
		doc.Set(document, "bareMetalVersion", doc.Get(document, "status.version"))
	}
	return document
}

// judge applies a patch and records what it does to running machines. Each counts once, by its worst effect.
func (s *Service) judge(res *resource, apply func()) {
	holdings, before := s.holdings(res), s.inEffect(res)
	drained := covered(s.resources[res.cluster()].doc)
	apply()
	after, table := s.inEffect(res), verdicts(res.kind)
	paths := slices.DeleteFunc(changedPaths(res.kind, before, after), func(path string) bool {
		_, field, _ := s.accepted().Resolve(res.kind.typeName, path)
		return field.ReadOnly || unordered(doc.Get(before, path)) == unordered(doc.Get(after, path))
	})
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(verdictOf(table, a), verdictOf(table, b)) })
	for _, path := range paths {
		effect, hits := reach(verdictOf(table, path), path, before, after)
		for i, h := range holdings {
			holdings[i].machines = slices.DeleteFunc(h.machines, func(machine string) bool {
				return hits(machine, h.name == res.name) && (effect != core.Emptied || !drained(machine))
			})
			s.Disruptions.Record(h.name, effect, len(h.machines)-len(holdings[i].machines), path)
		}
	}
}

// target picks out machines. Own tells the patched resource's from those of its pools.
type target func(machine string, own bool) bool

func everyIf(condition bool) target { return func(string, bool) bool { return condition } }

func listedIn(document object, configs ...string) target {
	listed := map[string]bool{}
	for _, config := range configs {
		for _, machine := range texts(document, config+".nodeConfigs.nodeIp") {
			listed[machine] = true
		}
	}
	return func(machine string, own bool) bool { return own && listed[machine] }
}

// reach returns what the change at a path does, and to which machines.
func reach(v verdict, path string, before, after object) (core.Effect, target) {
	parent, _, _ := strings.Cut(path, workerConfig+".")
	config := parent + workerConfig
	switch v {
	case removesMissing:
		was, is := listedIn(before, config), listedIn(after, config)
		return core.Removed, func(machine string, own bool) bool { return was(machine, own) && !is(machine, own) }
	case recreatesAll:
		return core.Recreated, everyIf(true)
	case previewRecreatesAll:
		return core.Recreated, everyIf(!maps.Equal(previewFeatures(before), previewFeatures(after)))
	case recreatesOwn:
		return core.Recreated, listedIn(after, config)
	case recreatesControlPlane:
		return core.Recreated, listedIn(after, controlPlaneConfig)
	case recreatesBalancers:
		return core.Recreated, listedIn(after, clusterConfigs...)
	case evictsOwn:
		if gainsEviction(doc.List[object](before, path), doc.List[object](after, path)) {
			return core.Emptied, listedIn(after, config)
		}
	case drainsCovered:
		holds := covered(after)
		return core.Emptied, func(machine string, _ bool) bool { return holds(machine) }
	case harmless:
	}
	return "", everyIf(false)
}

func gainsEviction(before, after []object) bool {
	return slices.ContainsFunc(after, func(taint object) bool {
		return taint["effect"] == "NO_EXECUTE" && !slices.ContainsFunc(before, func(old object) bool {
			return old["effect"] == taint["effect"] && old["key"] == taint["key"] && old["value"] == taint["value"]
		})
	})
}

// unordered returns a text of the value that the order of its lists does not affect.
func unordered(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, unordered(item))
		}
	case object:
		for key, member := range value {
			parts = append(parts, doc.Text(key)+":"+unordered(member))
		}
	default:
		return doc.Text(value)
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}
