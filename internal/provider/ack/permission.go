package ack

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// permission is one grant on one cluster.
type permission struct {
	*clusterScope
	uid string
	// wanted lacks the cluster's id and RAMRole, which take a read.
	wanted    alibaba.Grant
	isRAMRole *bool
	revoking  bool
	// held is all of the user's grants, by the latest read.
	held []alibaba.Grant
}

func (p *permission) String() string {
	return fmt.Sprintf("%s of %s on %s", describeRole(p.wanted), p.uid, describeReach(p.wanted, p.clusterScope.String()))
}

func describeRole(g alibaba.Grant) string {
	return lo.Ternary(g.Custom, "custom role ", "role ") + g.Role
}

func describeReach(g alibaba.Grant, cluster string) string {
	return lo.Ternary(g.Namespace == "", cluster, fmt.Sprintf("namespace %s of %s", g.Namespace, cluster))
}

// path tells the grant from the others of its cluster.
func (p *permission) path() string {
	return strings.Join(lo.Compact([]string{p.uid, p.wanted.Namespace, lo.Ternary(p.wanted.Custom, "custom:", "") + p.wanted.Role}), "/")
}

// matches tells whether a grant is the task's. The creator's own right counts as admin, but is no grant that a task can revoke.
func (p *permission) matches(g alibaba.Grant) bool {
	return g.ClusterID == p.id && g.Namespace == p.wanted.Namespace && p.sameRole(g) && (!g.Owner || !p.revoking)
}

func (p *permission) sameRole(g alibaba.Grant) bool {
	return g.Role == p.wanted.Role && g.Custom == p.wanted.Custom
}

// grant returns the task's grant as ACK has it, or else as it is to be made. An id is a user's or a role's in all of its grants.
func (p *permission) grant() alibaba.Grant {
	if live, found := lo.Find(p.held, p.matches); found {
		return live
	}
	g := p.wanted
	g.ClusterID = p.id
	g.RAMRole = lo.FromPtrOr(p.isRAMRole, slices.ContainsFunc(p.held, func(other alibaba.Grant) bool { return other.RAMRole }))
	return g
}

func (p *permission) Observe(ctx context.Context) (reconcile.Observation, error) {
	absent := reconcile.Observation{Phase: reconcile.Absent}
	if _, err := p.readCached(ctx); err != nil || p.missing() || p.unborn() {
		return absent, err
	}
	held, err := p.Grants(ctx, p.uid)
	if err != nil {
		return absent, fmt.Errorf("read the user's grants: %w", err)
	}
	if p.held = held; !slices.ContainsFunc(held, p.matches) {
		return absent, nil
	}
	return reconcile.Observation{Phase: reconcile.Ready, Object: grantFacts(p.uid, p.grant()), UID: p.id}, nil
}

// Resolve implements reconcile.Resolver. It refuses a task that a grant which exists does not meet.
func (p *permission) Resolve(_ context.Context, _ jsondoc.Object, observed reconcile.Observation) (jsondoc.Object, error) {
	if live := p.grant().RAMRole; observed.Phase == reconcile.Ready && p.isRAMRole != nil && *p.isRAMRole != live {
		return nil, schema.OptionErrorf("is_ram_role", "is %v, but ACK has this grant for a RAM %s. Check uid, or revoke the grant with state: absent first",
			*p.isRAMRole, lo.Ternary(live, "role", "user"))
	}
	return nil, nil
}

func (p *permission) PlanCreate(context.Context, jsondoc.Object, jsondoc.Object) ([]reconcile.Step, error) {
	g := p.grant()
	step := reconcile.Step{
		ID: "grant", Name: "grant to a RAM " + lo.Ternary(g.RAMRole, "role", "user"), ReadLag: readLag,
		Preview: grantFacts(p.uid, g), Start: p.start(alibaba.AddGrant(p.uid, g)),
	}
	switch {
	case p.missing():
		return []reconcile.Step{step}, p.errMissing()
	case p.last.Phase == reconcile.Creating:
		step.Start = p.whenIdle(step.Start)
	}
	return []reconcile.Step{step}, nil
}

// PlanUpdate is never needed: another role or namespace is another grant.
func (*permission) PlanUpdate(context.Context, reconcile.Observation, []schema.Call) ([]reconcile.Step, error) {
	return nil, nil
}

// PlanDelete does not wait for a busy cluster, because taking a right away can be urgent.
func (p *permission) PlanDelete(context.Context, reconcile.Observation) ([]reconcile.Step, error) {
	return []reconcile.Step{{ID: "revoke", Name: "revoke", ReadLag: readLag, Start: p.start(alibaba.RemoveGrant(p.uid, p.grant()))}}, nil
}

// warnOfRemainingRights names the grants that leave the user all or some of what the task takes away.
func (p *permission) warnOfRemainingRights(context.Context) error {
	for _, g := range p.held {
		overlaps := (g.ClusterID == "" || g.ClusterID == p.id) && (g.Namespace == "" || p.wanted.Namespace == "" || g.Namespace == p.wanted.Namespace)
		includes := p.sameRole(g) || g.Role == adminRoleName && !g.Custom
		switch {
		case p.tornDown || p.matches(g) || !overlaps || !includes:
		case g.Owner:
			p.warn(fmt.Sprintf("%s created the %s, and so stays its admin; no task can revoke that", p.uid, p.clusterScope))
		case g.ClusterID == "":
			p.warn(fmt.Sprintf("%s keeps the %s on all clusters, and so on the %s; revoke that in the console", p.uid, describeRole(g), p.clusterScope))
		default:
			p.warn(fmt.Sprintf("%s keeps the %s on the %s, which is another grant", p.uid, describeRole(g), describeReach(g, p.clusterScope.String())))
		}
	}
	return nil
}

func (p *permission) ConnectionDetails(reconcile.Observation) kube.ConnectionDetails {
	data := map[string]string{"cluster": p.id, "region": p.Region, "uid": p.uid, "role": p.wanted.Role}
	if p.wanted.Namespace != "" {
		data["namespace"] = p.wanted.Namespace
	}
	return kube.ConnectionDetails{Names: p.names("/permissions/" + url.PathEscape(p.path())), Data: data}
}

// grantFacts spells a grant as a task does. What it does not have is null.
func grantFacts(uid string, g alibaba.Grant) jsondoc.Object {
	return jsondoc.Object{
		"uid": uid, "cluster_id": lo.Ternary[any](g.ClusterID == "", nil, g.ClusterID), "namespace": lo.Ternary[any](g.Namespace == "", nil, g.Namespace),
		"role_name": g.Role, "is_custom": g.Custom, "is_ram_role": g.RAMRole, "is_owner": g.Owner,
	}
}
