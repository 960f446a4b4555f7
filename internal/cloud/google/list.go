package google

import (
	"context"
	"maps"
	"net/url"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Pages sends a request for each page of a list, and hands every reply to visit.
func (c *Client) Pages(ctx context.Context, r Request, visit func(page map[string]any)) error {
	query := url.Values{}
	maps.Copy(query, r.Query)
	r.Query = query
	seen := map[string]bool{}
	for range cloud.MaxPages {
		page, err := c.Do(ctx, r)
		if err != nil {
			return err
		}
		visit(page)
		token, _ := page["nextPageToken"].(string)
		if token == "" {
			return nil
		}
		if seen[token] {
			break
		}
		seen[token] = true
		query.Set("pageToken", token)
	}
	return cloud.ErrEndlessList
}

// List returns the objects under key from all pages.
func (c *Client) List(ctx context.Context, r Request, key string) ([]map[string]any, error) {
	var all []map[string]any
	err := c.Pages(ctx, r, func(page map[string]any) { all = append(all, jsondoc.Objects(page[key])...) })
	return all, err
}
