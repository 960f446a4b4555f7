---
notes:
  - Needs no Google SDK and no Python package.
  - Credential options in the task outrank those in the environment.
options:
  project: The project's id or number. Without it, the project that a service account key names is used.
  auth_kind: >-
    How to authenticate. When omitted, it follows from the credential option that is given, and is otherwise C(application),
    which tries the file in C(GOOGLE_APPLICATION_CREDENTIALS), then gcloud's application default login, then the metadata server.
  service_account_file: >-
    The path of a credentials file, for C(serviceaccount). It can be a service account key, a workload identity federation
    configuration or a user's credentials. It wins over I(service_account_contents).
  service_account_contents: The same as I(service_account_file) holds, as a mapping or as JSON text.
  service_account_email: For C(machineaccount), which of the machine's service accounts to use, if not its default one.
  access_token: An OAuth access token, for C(accesstoken). It cannot be renewed, so it must outlast the task.
  scopes: The OAuth scopes to ask for. The default is C(cloud-platform) and C(userinfo-email).
  env_type: A word added to the User-Agent header of each request.
  impersonate_service_account: >-
    The email address of a service account to act as. It works with every I(auth_kind), and the caller needs the
    Service Account Token Creator role on that account.
  quota_project: The project that is charged for the API's quota, if not the one that the credentials imply.
  api_endpoints: Base URLs that replace Google's, for a private endpoint or the emulator. Plain C(http) works for loopback only.
  api_endpoints.container: For Kubernetes Engine, such as C(http://127.0.0.1:8080/).
  api_endpoints.compute: For Compute Engine, such as C(http://127.0.0.1:8080/compute/v1/).
  api_endpoints.gkeonprem: For the GKE On-Prem API.
  api_endpoints.cloudresourcemanager: For Resource Manager.
  api_endpoints.iamcredentials: For impersonation.
  api_endpoints.connectgateway: For Connect Gateway.
