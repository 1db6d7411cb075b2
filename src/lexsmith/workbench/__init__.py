"""The workspace, labelling and active learning behind `lexsmith serve`. It holds no web code."""
