"""A widget's events that come on a subshell, as JupyterLab 4.4 to 4.6 send them."""

import pytest
from jupyter_client.manager import run_kernel

# Like that of `%gui qt`, this loop keeps the main thread until a message comes for it.
SET_UP = """
import ipykernel.eventloops, tictac
def loop(kernel):
    stream = ipykernel.eventloops.get_shell_stream(kernel)
    while not stream.flush(limit=1):
        stream.socket.poll(20)
get_ipython().kernel.eventloop = loop
widget = tictac.explore()
print(widget.model_id, end="")
"""


@pytest.mark.slow
def test_clicks_are_answered_while_a_gui_loop_holds_the_main_thread():
    with run_kernel() as client:
        said = []
        client.execute_interactive(SET_UP, output_hook=said.append, timeout=100)
        (comm,) = [x["content"]["text"] for x in said if x["content"].get("name") == "stdout"]
        client.control_channel.send(client.session.msg("create_subshell_request", {}))
        subshell = client.control_channel.get_msg(timeout=30)["content"]["subshell_id"]
        for number, cell in enumerate(["b2", "a1", "c3"], 1):
            click = {"sender": "s", "number": number, "id": "cell", "value": cell, "fields": {}}
            data = {"method": "custom", "content": click}
            message = client.session.msg("comm_msg", {"comm_id": comm, "data": data})
            message["header"]["subshell_id"] = subshell
            client.shell_channel.send(message)
            while f"'answered': {{'s': {number}}}" not in str(client.get_iopub_msg(timeout=30)):
                pass  # which raises if no answer comes
