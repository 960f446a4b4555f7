package compute

import "cloudkube/clusters/tests/emulator/doc"

// policyView returns the stored IAM policy, which grants and denies nothing here.
func (res *resource) policyView() object {
	view := object{"etag": digest(res.policy)}
	doc.Patch(view, res.policy)
	return view
}

func (s *Service) getPolicy(r *request) (any, error) {
	res, err := s.find(r.id)
	if err != nil {
		return nil, err
	}
	return res.policyView(), nil
}

func (s *Service) setPolicy(r *request) (any, error) {
	res, err := s.find(r.id)
	if err != nil {
		return nil, err
	}
	policy := doc.Child(r.body, "policy")
	if policy == nil {
		return nil, missing("policy")
	}
	if etag := doc.String(policy, "etag"); etag != "" && etag != digest(res.policy) {
		return nil, stale("etag")
	}
	if delete(policy, "etag"); !r.Ignored() {
		res.policy = policy
	}
	return res.policyView(), nil
}

func (s *Service) testPermissions(r *request) (any, error) {
	_, err := s.find(r.id)
	return r.body, err
}
