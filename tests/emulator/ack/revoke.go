package ack

import "slices"

func revokeKubeconfigs(r *request) (any, error) {
	if !r.Ignored() {
		delete(r.cluster.certificates, r.Principal)
	}
	return object{}, nil
}

// Revoke voids a principal's kubeconfigs of a cluster, outside the API.
func (s *Service) Revoke(id, principal string) error {
	c := s.find(id)
	if c == nil {
		return clusterNotFound(id)
	}
	delete(c.certificates, principal)
	return nil
}

// CertificateValid reports whether a cluster issued a PEM certificate and has not revoked it.
func (s *Service) CertificateValid(id string, certificate []byte) bool {
	if c := s.find(id); c != nil {
		for _, issued := range c.certificates {
			if slices.Contains(issued, string(certificate)) {
				return true
			}
		}
	}
	return false
}
