"""A resources server for NeMo Gym. A fault is an HTTP error."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from typing import Any

from nemo_gym.base_resources_server import (
    BaseResourcesServerConfig,
    BaseVerifyRequest,
    BaseVerifyResponse,
    SimpleResourcesServer,
)

from nearmiss import score_async


class CodeServerConfig(BaseResourcesServerConfig):
    nearmiss: dict[str, Any] = {}
    """The client's settings."""


class CodeVerifyRequest(BaseVerifyRequest):
    verifier_metadata: dict[str, Any]


class CodeServer(SimpleResourcesServer):
    config: CodeServerConfig

    async def verify(self, body: CodeVerifyRequest) -> Any:
        # `output_text` holds the messages' text, and none of the reasoning items.
        reply = await score_async(body.response.output_text or "", body.verifier_metadata, **self.config.nearmiss)
        return BaseVerifyResponse(**body.model_dump(), reward=float(reply["reward"]))


if __name__ == "__main__":
    CodeServer.run_webserver()
